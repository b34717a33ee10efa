package specs_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
	"github.com/mc/mc/specs"
)

// TestCatalogue is mc test on every spec. One counterexample of each expected
// violation must also survive its file, replay, and render in every format.
func TestCatalogue(t *testing.T) {
	for _, entry := range specs.All() {
		t.Run(entry.Name, func(t *testing.T) {
			spec, err := lang.LoadFS(specs.FS, entry.Path)
			if err != nil {
				t.Fatal(err)
			}
			if len(spec.Tests()) == 0 {
				t.Fatal("the spec has no tests")
			}
			for _, result := range spectest.Run(t.Context(), spec.Tests(), spectest.Options{}) {
				if result.Verdict != properties.Holds {
					t.Errorf("test %q is %v (error: %v)", result.Test.Name, result.Verdict, result.Err)
				}
				replayed := map[string]bool{}
				for _, c := range result.Cases {
					if c.Verdict != properties.Holds {
						t.Logf("%s: %v %s: %s", c.At, c.Instance.Params, c.Instance.Topology, c.Message)
					} else if c.Trace != nil && !replayed[c.Property] {
						replayed[c.Property] = true
						roundTrip(t, result.Test.Name, c)
					}
				}
			}
		})
	}
}

func roundTrip(t *testing.T, test string, c spectest.Case) {
	render := func(file string, w io.Writer, trace *counterexamples.Trace) {
		write, err := counterexamples.RendererFor(file)
		if err == nil {
			err = write(w, trace)
		}
		if err != nil {
			t.Fatalf("test %q, %s as %s: %v", test, c.Property, file, err)
		}
	}
	var file bytes.Buffer
	render("run.json", &file, c.Trace)
	trace, err := counterexamples.Read(&file)
	if err != nil {
		t.Fatalf("test %q, %s: %v", test, c.Property, err)
	}
	for _, name := range []string{"run.itf.json", "run.svg", "run.mmd", "run.html", "run.txt"} {
		render(name, io.Discard, trace)
	}
	system, err := c.Instance.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if replayed, err := properties.Replay(t.Context(), system, trace); err != nil {
		t.Errorf("test %q, %s: %v", test, c.Property, err)
	} else if !replayed.Runs {
		t.Errorf("test %q, %s: the run is refused at step %d: %s", test, c.Property, replayed.Step, replayed.Reason)
	} else if want := c.Report.Result(c.Property).Verdict == properties.Violated; replayed.Violates != want {
		// A cost that holds as unbounded comes with a run too, which is no violation.
		t.Errorf("test %q, %s: the replay's violation is %v: at step %d, %s",
			test, c.Property, replayed.Violates, replayed.Step, replayed.Reason)
	}
}
