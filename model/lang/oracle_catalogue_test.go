package lang_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/specs"
)

var wholeCatalogue = flag.Bool("whole-catalogue", false,
	"compare an instance of every test in the catalogue, also those too large to interpret")

// The first instance of a test is its smallest. If the interpreter can afford it,
// that is the judge; otherwise the unreduced search is.
func TestCatalogueIsTheSameInterpretedAndReduced(t *testing.T) {
	for _, entry := range specs.All() {
		spec, err := lang.LoadFS(specs.FS, entry.Path)
		if err != nil {
			t.Fatal(err)
		}
		for i, test := range spec.Tests() {
			if i > 0 && !*wholeCatalogue {
				break
			}
			t.Run(entry.Name+" "+test.Name, func(t *testing.T) {
				instances, err := test.Instances(lang.Setting{})
				if err != nil {
					t.Fatal(err)
				}
				sys, err := instances[0].System(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				read := func(name string) ([]byte, error) { return fs.ReadFile(specs.FS, name) }
				graphs, err := interpret(entry.Path, read, settingOf(sys.Info()), randomTransitions)
				if errors.Is(err, naive.ErrTooLarge) {
					if !*wholeCatalogue {
						t.Skip("too large to interpret")
					}
					err = sameVerdictsWhenReduced(sys)
				} else if err == nil {
					err = sameInEveryWay(sys, graphs[0])
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
	}
}

func settingOf(info *system.Info) lang.Setting {
	assumed := info.Assumptions
	setting := lang.Setting{
		Network: assumed.Network, Faults: assumed.Faults, Daemon: assumed.Daemon, Topology: assumed.Topology,
	}
	for _, param := range info.Params {
		setting.Params = append(setting.Params, fmt.Sprint(param.Name, "=", param.Value))
	}
	return setting
}

// sameVerdictsWhenReduced stops at a violation, since some broken variants have no end.
func sameVerdictsWhenReduced(sys system.System) error {
	reduced, err := checkSafety(sys, byBoth, false)
	if err != nil || len(reduced.Reductions) == 0 {
		return err
	}
	full, err := checkSafety(sys, system.Reductions{}, false)
	if err != nil || full.Stopped == properties.OutOfMemory {
		return err
	}
	for _, want := range full.Results {
		if got := reduced.Result(want.Name); got == nil || got.Verdict != want.Verdict {
			return fmt.Errorf("%s is %v, but under %v the result is %+v",
				want.Name, want.Verdict, reduced.Reductions, got)
		}
	}
	return nil
}
