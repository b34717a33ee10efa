package report

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

func checkOf(reports ...*properties.Report) *Check {
	check := &Check{Name: "spec"}
	for _, report := range reports {
		outcome := sweep.Outcome{Info: &system.Info{}, Report: report}
		check.Instances = append(check.Instances, Instance{Outcome: outcome})
	}
	return check
}

// firstRow returns the first row of a check's CSV by the names of its columns.
func firstRow(t *testing.T, check *Check) map[string]string {
	t.Helper()
	var out strings.Builder
	if err := check.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	row := map[string]string{}
	for i, name := range rows[0] {
		if slices.Index(rows[0], name) != i {
			t.Errorf("two columns are named %s", name)
		}
		row[name] = rows[1][i]
	}
	return row
}

func TestColumnsHaveDistinctNames(t *testing.T) {
	report := &properties.Report{States: 7}
	add := func(name string) {
		report.Params = append(report.Params, system.Binding{Name: name, Value: system.IntValue(3)})
		report.Results = append(report.Results, properties.Result{Name: name, Verdict: properties.Holds})
	}
	for name := range firstRow(t, checkOf(report)) {
		add(name)
	}
	add("safe")
	row := firstRow(t, checkOf(report))
	for name, want := range map[string]string{
		"states": "7", "param.states": "3", "property.states": "holds", "param.safe": "3", "safe": "holds",
	} {
		if row[name] != want {
			t.Errorf("%s is %q, want %q", name, row[name], want)
		}
	}
}

func TestATableShowsWhatHoldsVacuously(t *testing.T) {
	report := func(n int64, vacuous bool) *properties.Report {
		return &properties.Report{
			Verdict: properties.Holds,
			Params:  properties.Params{{Name: "N", Value: system.IntValue(n)}},
			Results: []properties.Result{{Name: "served", Verdict: properties.Holds, Vacuous: vacuous}},
		}
	}
	check := checkOf(report(1, true), report(2, false))
	if row := firstRow(t, check); row["served"] != "holds" || row["vacuous"] != "served" {
		t.Error(row)
	}
	var narrow Style
	narrow.Width = 10
	var out strings.Builder
	check.writeTable(&out, narrow)
	if text := out.String(); strings.Count(text, "vacuously") != 1 || !strings.Contains(text, "1  holds vacuously") {
		t.Error(text)
	}
}
