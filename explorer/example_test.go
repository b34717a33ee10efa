package explorer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

// jugs opens a spec whose only property is that the big jug never holds four litres.
func jugs(view system.View) (*system.Info, system.Program) {
	spec, err := lang.Parse("jugs.mc", `
var big: 0..5 = 0
var small: 0..3 = 0
action fill { big = 5 }
action drain { small = 0 }
action pour {
    let moved = min(big, 3 - small)
    big -= moved
    small += moved
}
invariant never_four: big != 4
`)
	if err != nil {
		log.Fatal(err)
	}
	instances, err := spec.Instances(lang.Setting{})
	if err != nil {
		log.Fatal(err)
	}
	sys, err := instances[0].System(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	program, err := sys.Open(view)
	if err != nil {
		log.Fatal(err)
	}
	return sys.Info(), program
}

func ExampleSearch() {
	ctx := context.Background()
	info, program := jugs(system.View{Properties: []int{0}})
	defer program.Close()
	violated := explorer.Watch{Atom: info.Properties[0].Atom, Want: false, Stop: true}
	result, err := explorer.Search(ctx, info, program, []explorer.Watch{violated}, explorer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer result.Close()
	path, err := result.Path(ctx, result.Hits[0])
	fmt.Println(result.End, "after", len(path)-1, "steps:", err)
	// Output: stopped after 6 steps: <nil>
}

func ExampleBuildGraph() {
	info, program := jugs(system.View{Labels: true})
	defer program.Close()
	graph, err := explorer.BuildGraph(context.Background(), info, program, nil, explorer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer graph.Close()
	labels, start := graph.Labels(), graph.StartEdges[0].Target
	for edge, end := graph.Edges(start); edge < end; edge++ {
		fmt.Println(labels[graph.Label(edge)].Movers[0].Action, "changes the state:", graph.Target(edge) != start)
	}
	// Output:
	// fill changes the state: true
	// drain changes the state: false
	// pour changes the state: false
}
