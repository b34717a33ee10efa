package report

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
	"github.com/mc/mc/specs"
)

func checked(t *testing.T, name string, params ...string) *Check {
	entry, _ := specs.Find(name)
	spec, err := lang.LoadFS(specs.FS, entry.Path)
	if err != nil {
		t.Fatal(err)
	}
	instances, err := spec.Instances(lang.Setting{Params: params})
	if err != nil {
		t.Fatal(err)
	}
	check := &Check{Name: name, Elapsed: time.Second}
	for _, instance := range instances {
		sys, err := instance.System(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		report, err := properties.Check(t.Context(), sys, properties.Options{})
		if err != nil {
			t.Fatal(err)
		}
		check.Instances = append(check.Instances, Instance{Outcome: sweep.Outcome{Info: sys.Info(), Report: report}})
	}
	return check
}

func TestAPageHasTheWordsOfTheText(t *testing.T) {
	for _, check := range []*Check{
		checked(t, "chang-roberts", "N=2"), checked(t, "chang-roberts", "N=2..3"),
		checked(t, "dijkstra-k-state", "N=3"),
	} {
		page := check.Page()
		words := []string{page.Heading, "assumes:", page.Assumes}
		for _, table := range page.Tables {
			words = append(words, table.Title)
			for _, cell := range slices.Concat(table.Head, slices.Concat(table.Rows...)) {
				words = append(words, cell.Text)
			}
		}
		for _, note := range append(page.Notes, page.Conclusion) {
			words = append(words, note.Topic+":", note.Text)
		}
		got, want := strings.Fields(strings.Join(words, " ")), strings.Fields(textOf(check))
		if !slices.Equal(got, want) {
			t.Errorf("the page has\n%s\nand the text\n%s", got, want)
		}
	}
}
