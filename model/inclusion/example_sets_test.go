package inclusion_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/mc/mc/model/inclusion"
)

// The other system spells one of two words, a letter at a time. A state is what is left of its word.
func ExampleSets() {
	ctx, sets := context.Background(), inclusion.New(nil)
	set, err := sets.Close(ctx, func(to *inclusion.Targets) error {
		to.Add([]byte("cat"))
		to.Add([]byte("cow"))
		return nil
	})
	for letter := range strings.SplitSeq("cot", "") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(set.Len(), "before", letter)
		spell := func(_ context.Context, state string, to *inclusion.Targets) error {
			if rest, fits := strings.CutPrefix(state, letter); fits {
				to.Add([]byte(rest))
			}
			return nil
		}
		set, err = sets.Step(ctx, set, []byte(letter), spell)
	}
	fmt.Println(set.Len(), err)
	// Output:
	// 2 before c
	// 2 before o
	// 1 before t
	// 0 <nil>
}
