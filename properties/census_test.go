package properties_test

import (
	"context"
	"testing"

	"github.com/mc/mc/properties"
)

func TestAGraphThatCannotFitDoesNotHoldUpSafety(t *testing.T) {
	const limit = 16 << 30
	sys := turning(t, 30, allDials+"\ntemporal turns: always eventually Dial[0].at == 1")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := properties.Options{Memory: limit, NoOrder: true}
	options.Progress = func(p properties.Progress) {
		if p.Memory > limit/16 {
			cancel()
		}
	}
	report, err := properties.Check(ctx, sys, options)
	if err != nil {
		t.Fatal(err)
	}
	if report.Result("small").Verdict != properties.Holds || report.States != power(3, 30).Int64() ||
		report.Result("turns").Verdict != properties.Inconclusive || report.Verdict != properties.Inconclusive {
		t.Errorf("got %s", reportJSON(t, report))
	}
}
