package bdd_test

import (
	"fmt"

	"github.com/mc/mc/model/bdd"
)

// Each of 100 lamps can be switched on.
func ExampleManager_Saturate() {
	m := bdd.New(bdd.Options{})
	defer m.Close()
	var lamps []bdd.Var
	var switches []bdd.Relation
	for lamp := bdd.Var(0); lamp < 200; lamp += 2 {
		lamps = append(lamps, lamp)
		switches = append(switches, m.Relation(m.Var(lamp+1), []bdd.Var{lamp}))
	}
	dark := m.Cube(lamps, make([]bool, len(lamps)))
	reached := m.Saturate(dark, switches, bdd.True)
	fmt.Println(m.Count(reached, lamps), m.Err())
	// Output: 1267650600228229401496703205376 <nil>
}

func ExampleForce() {
	fmt.Println(bdd.Force(4, [][]int{{0, 2}, {1, 3}}))
	// Output: [0 2 1 3]
}
