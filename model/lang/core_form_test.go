package lang_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/machine"
	"github.com/mc/mc/model/lang/internal/prepare"
	"github.com/mc/mc/model/system"
)

var (
	update     = flag.Bool("update", false, "rewrite the core forms in testdata/core")
	coreOf     = flag.String("core", "", "the spec for TestPrintCoreForm, absolute or from the module's root")
	coreParams = flag.String("params", "", "parameters for that spec, such as N=2,K=3")
)

// The files show what lowering makes of a few features, and so what a change does to that.
// Whether it is right is for the tests against the naive interpreter to say.
func TestCoreFormsAreAsRecorded(t *testing.T) {
	paths, _ := filepath.Glob("testdata/core/*.mc")
	if len(paths) == 0 {
		t.Fatal("testdata/core has no specs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got, recorded := coreForm(t, path, nil), strings.TrimSuffix(path, ".mc")+".txt"
			if *update {
				if err := os.WriteFile(recorded, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != readText(t, recorded) {
				t.Errorf("this differs from %s; if that is meant, run with -update:\n%s", recorded, got)
			}
		})
	}
}

// To see the core form of any spec:
//
//	go test ./model/lang -v -run PrintCoreForm -core specs/election/chang-roberts.mc -params N=2
func TestPrintCoreForm(t *testing.T) {
	if *coreOf == "" {
		t.Skip("-core names no spec")
	}
	t.Chdir("../..")
	fmt.Print(coreForm(t, *coreOf, strings.Fields(*coreParams)))
}

// coreForm returns the program that a search without labels or reductions runs, for the
// first instance of a spec and all of its properties.
func coreForm(t *testing.T, path string, params []string) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	checked, err := check.Load(filepath.ToSlash(path), os.ReadFile)
	must(err)
	setting, err := checked.Setting(params, system.Assumptions{})
	must(err)
	instances, err := prepare.Instances(t.Context(), checked.Spec, setting)
	must(err)
	instance, err := prepare.Complete(instances[0])
	must(err)
	sys, err := machine.New(t.Context(), checked, instance)
	must(err)
	y, err := layout.New(instance, sys.Info().Sizes)
	must(err)
	var detail lower.Detail
	for i := range sys.Info().Properties {
		detail.Properties = append(detail.Properties, i)
	}
	program, events, err := lower.Program(y, detail)
	must(err)
	return program.Text(func(n int) string { return describeEvent(events[n], sys.Info()) })
}

var eventWords = map[lower.EventKind]string{
	lower.Erred: "run-time error", lower.Overflowed: "overflow", lower.Outgrew: "the layout is too small",
	lower.Cut: "past a bound", lower.Abandoned: "abandoned after an assertion failed",
	lower.Impossible: "past a fault budget", lower.Shifted: "epochs shifted",
}

func describeEvent(event *lower.Event, info *system.Info) string {
	if event.Kind == lower.Failed {
		return info.Properties[event.Property].Name + " fails"
	}
	return cmp.Or(eventWords[event.Kind], fmt.Sprint("an event of kind ", event.Kind))
}
