package lang_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
)

// agreeOnSome compares the specs of a share of the seeds with the naive interpreter, with and without reductions.
func agreeOnSome(t *testing.T, share uint64, generate func(seed uint64) (string, lang.Setting)) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/share; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text, setting := generate(seed)
			_, err := agree(text, setting, randomTransitions, sameInEveryWay)
			if errors.Is(err, naive.ErrTooLarge) {
				t.Skip(err)
			} else if err != nil {
				t.Errorf("%v\nwith %+v\n%s", err, setting, text)
			}
		})
	}
}

func TestRandomSpecsWithConfinedReadsAgreeWithTheNaiveInterpreter(t *testing.T) {
	agreeOnSome(t, 30, func(seed uint64) (string, lang.Setting) {
		options := specgen.Options{Rich: seed%3 == 0, Symmetric: seed%4 == 1, Private: seed%5 < 2}
		return specgen.Generate(seed, options), lang.Setting{Reads: []string{"neighbors", "own"}[seed%2]}
	})
}
