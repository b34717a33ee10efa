package mctest

import (
	"context"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

// CheckFile is Check for each instance of a .mc file, and returns their reports.
func CheckFile(t testing.TB, path string, options ...Option) []*properties.Report {
	t.Helper()
	p := planOf(t, options)
	ctx, cancel := p.context(t)
	defer cancel()
	var reports []*properties.Report
	for _, instance := range p.instances(ctx, t, path) {
		reports = append(reports, p.check(ctx, t, instance))
	}
	return reports
}

func (p plan) instances(ctx context.Context, t testing.TB, path string) []lang.Instance {
	t.Helper()
	a := p.assumptions
	instances, err := load(t, path).InstancesContext(ctx, lang.Setting{
		Params: p.params, Network: a.Network, Faults: a.Faults, Daemon: a.Daemon, Fairness: a.Fairness,
		Topology: a.Topology, Timeouts: a.Timeouts, Reads: a.Reads,
	})
	endOn(ctx, t, err)
	if file, given := instances[0].TopologyFile(); given {
		dependOn(file.Name)
	}
	return instances
}

// RunTests runs each test that a .mc file declares as a subtest, as mc test would.
// A spec without tests is checked at its defaults.
func RunTests(t *testing.T, path string) {
	t.Helper()
	tests := spectest.Tests(load(t, path))
	if len(tests) == 0 {
		t.Fatalf("%s has no test, process, action or property", path)
	}
	for _, test := range tests {
		t.Run(test.Name, func(t *testing.T) {
			t.Helper()
			runTest(t, test)
		})
	}
}

func runTest(t testing.TB, test lang.Test) {
	t.Helper()
	ctx, cancel := contextOf(t)
	defer cancel()
	for _, result := range spectest.Run(ctx, []lang.Test{test}, spectest.Options{}) {
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		for _, c := range result.Cases {
			if c.WithinBounds || c.Vacuous {
				t.Logf("%s: %s", titleOf(c.Report), c.Message)
			}
		}
		if result.Verdict == properties.Holds {
			continue
		}
		var complaints strings.Builder
		for _, c := range result.Cases {
			if c.Verdict != properties.Holds {
				complaints.WriteString("\n" + titleOf(c.Report) + ": " + c.Message + traceText(c.Trace))
			}
		}
		t.Errorf("%v: the test did not pass%s", test.At, &complaints)
	}
}

func load(t testing.TB, path string) *lang.Spec {
	t.Helper()
	spec, err := lang.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range spec.Sources() {
		dependOn(source.Name)
	}
	return spec
}
