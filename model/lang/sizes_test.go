package lang_test

import (
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// Sizes are ints, which on a 32-bit machine are narrower than a spec's integers.
func TestIntegersGrowTo64BitsOnAnyMachine(t *testing.T) {
	spec, err := lang.Parse("doubling.mc", `
		var up = 1
		var down = -1
		action double when up < pow(2, 62) { up = up * 2; down = down * 2 }
		final ends: up == pow(2, 62) && up + down == 0`)
	if err != nil {
		t.Fatal(err)
	}
	instances, err := spec.Instances(lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	system, err := instances[0].System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	report, err := properties.Check(t.Context(), system, properties.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if report.Verdict != properties.Holds || report.States != 63 {
		t.Errorf("got %v in %d states, want it to hold in 63", report.Verdict, report.States)
	}
}
