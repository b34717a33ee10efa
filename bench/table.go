package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// A table is printed row by row, so that an interrupted run keeps what it has.
type table struct {
	*bench
	title   string
	columns []string
	begun   bool
}

func (b *bench) table(title string, columns ...string) *table {
	return &table{bench: b, title: title, columns: columns}
}

// A row gathers measures. After the first error it takes no more, and is refused.
type row struct {
	*bench
	err error
}

// add prints a row of a model, if that was asked for.
func (t *table) add(model, label string, cells func(*row) []string) {
	if t.ctx.Err() != nil || len(t.models) > 0 && !slices.Contains(t.models, model) {
		return
	}
	if !t.begun {
		t.begun = true
		t.print("\n### %s\n\n| %s |\n| --- |%s\n",
			t.title, strings.Join(t.columns, " | "), strings.Repeat(" --: |", len(t.columns)-1))
	}
	t.rows++
	r := &row{bench: t.bench}
	texts := cells(r)
	if r.err != nil {
		t.refused = append(t.refused, label)
		_, _ = fmt.Fprintf(t.log, "%s: %v\n", label, r.err)
		texts = append([]string{"refused"}, slices.Repeat([]string{unknown}, len(t.columns)-2)...)
	}
	t.print("| %s | %s |\n", label, strings.Join(texts, " | "))
}

// note prints a paragraph under the table, if that has rows.
func (t *table) note(format string, args ...any) {
	if t.begun {
		t.print("\n"+format+"\n", args...)
	}
}

func (b *bench) print(format string, args ...any) { _, _ = fmt.Fprintf(b.out, format, args...) }

// take measures something, unless the row has failed already.
func (r *row) take(how func() (measure, error)) measure {
	var m measure
	if r.err == nil {
		m, r.err = how()
	}
	return m
}

// agree refuses the row unless all that ran saw as many states as the first.
func (r *row) agree(first measure, others ...measure) {
	for _, other := range others {
		if r.err == nil && other.seconds > 0 && other.states != first.states {
			r.err = fmt.Errorf("the state counts differ: %d and %d", first.states, other.states)
		}
	}
}

const unknown = "–"

func count(n int64) string {
	if n == 0 {
		return unknown
	}
	return humanize.Comma(n)
}

func (m measure) cost() string {
	switch {
	case m.seconds == 0:
		return unknown
	case m.peak == 0:
		return m.duration()
	}
	return fmt.Sprintf("%s, %.0f MiB", m.duration(), m.peak/(1<<20))
}

func (m measure) duration() string {
	switch {
	case m.seconds == 0:
		return unknown
	case m.seconds < 0.1:
		return fmt.Sprintf("%.0f ms", m.seconds*1000)
	case m.seconds < 10:
		return fmt.Sprintf("%.2f s", m.seconds)
	}
	return fmt.Sprintf("%.1f s", m.seconds)
}

func ratio(a, b float64) string {
	switch {
	case a == 0 || b == 0:
		return unknown
	case a/b < 3:
		return fmt.Sprintf("%.2fx", a/b)
	}
	return fmt.Sprintf("%.1fx", a/b)
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}
