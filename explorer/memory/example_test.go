package memory_test

import (
	"fmt"

	"github.com/mc/mc/explorer/memory"
)

func ExampleMake() {
	budget := memory.NewBudget(1 << 20)
	defer budget.Close()
	depths, err := memory.Make[uint32](budget, 200_000)
	fmt.Println(budget.Used(), "bytes used:", err)
	_, err = memory.Make[uint32](budget, 200_000)
	fmt.Println(err)
	memory.Free(budget, depths)
	fmt.Println(budget.Used(), "bytes used")
	// Output:
	// 800000 bytes used: <nil>
	// out of memory: at least 1600000 bytes are needed
	// 0 bytes used
}
