package bfs_test

import (
	"fmt"

	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/system"
)

// The six states nearest to 1, where a step doubles a number or adds one.
func ExampleQueue() {
	queue := bfs.NewQueue(1, 6)
	queue.Add(system.State{1})
	for _, state := range queue.All() {
		queue.AddTargets(&system.Batch{Targets: []uint64{2 * state[0], state[0] + 1}})
	}
	fmt.Println(queue.States(0, 100), queue.Full())
	fmt.Println(queue.Add(system.State{3}), queue.Add(system.State{7}))
	// Output:
	// [1 2 4 3 8 5] true
	// 3 -1
}
