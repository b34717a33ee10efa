package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/analysis"
	"github.com/mc/mc/model/system"
)

// A Checker gives the verdicts on a spec. It runs beside the server, one call at a time, and
// keeps to its own limits of time and memory. Its context ends when the spec is edited.
type Checker func(ctx context.Context, spec *lang.Spec) []Mark

// A Mark is a verdict, to be shown at a place in a spec or in one of its imports.
type Mark struct {
	// At is the zero Position for a verdict on the spec as a whole.
	At      system.Position
	Level   Level
	Message string
}

// withUnsaved says that a verdict rests on imports that are not saved, since mc check may give another.
func (m Mark) withUnsaved(names []string) Mark {
	if len(names) == 0 {
		return m
	}
	m.Message = "with the unsaved text of " + strings.Join(names, ", ") + ": " + m.Message
	if m.Level == Good {
		m.Level = Doubtful
	}
	return m
}

// A Level says how a Mark is coloured.
type Level int

// The levels.
const (
	Doubtful Level = iota // inconclusive, or holds with a reservation
	Good                  // holds
	Bad                   // violated, or cannot be checked
)

// checks runs the checks of saved documents, one after another. Each document that waits or is
// being checked has a snapshot, since dropping that cancels its check.
type checks struct {
	check   Checker
	waiting []*document
	// finished is nil unless a check runs, and then delivers its marks.
	finished chan []Mark
	// subject is the document of that check, or nil once the check is cancelled.
	subject   *document
	interrupt context.CancelFunc
}

func newChecks(check Checker) *checks { return &checks{check: check, interrupt: func() {}} }

func (c *checks) request(d *document) {
	if c.check != nil && d != c.subject && !slices.Contains(c.waiting, d) {
		c.waiting = append(c.waiting, d)
	}
}

func (c *checks) cancel(d *document) {
	c.waiting = slices.DeleteFunc(c.waiting, func(other *document) bool { return other == d })
	if d == c.subject {
		c.stop()
	}
}

// stop cancels the check that runs, if one does.
func (c *checks) stop() {
	c.interrupt()
	c.subject = nil
}

// startNext waits even for a cancelled check to return, so that two never take memory at once.
func (c *checks) startNext(ctx context.Context) {
	if c.finished != nil || len(c.waiting) == 0 {
		return
	}
	c.subject, c.waiting = c.waiting[0], c.waiting[1:]
	ctx, c.interrupt = context.WithCancel(ctx)
	name, files, finished := c.subject.name, c.subject.snapshot.frozen(), make(chan []Mark, 1)
	c.finished = finished
	go func() {
		var marks []Mark
		err := survive(func() error {
			// A file that needs the names of its importer shows no errors, yet is no spec on its own.
			if spec, err := lang.LoadFS(files, name); err == nil {
				marks = c.check(ctx, spec)
			}
			return nil
		})
		if err != nil {
			marks = []Mark{{Level: Bad, Message: "not checked: " + err.Error()}}
		}
		finished <- marks
	}()
}

// worthChecking is false for a file with errors, and for one with only definitions, in which a check
// would find nothing but a deadlock at the start.
func (s *snapshot) worthChecking() bool {
	runs := func(symbol analysis.Symbol) bool {
		return symbol.Kind == analysis.Process || symbol.Kind == analysis.Action || symbol.Kind == analysis.Test
	}
	return len(s.Diagnostics()) == 0 && (len(s.Files()) > 1 || slices.ContainsFunc(s.Outline(), runs))
}

// showMarks takes the result of the check that has just finished. If an import has changed on
// disk meanwhile, the next refresh notices that before it publishes anything.
func (s *server) showMarks(marks []Mark) {
	if d := s.checks.subject; d != nil {
		d.marks, d.published = marks, false
	}
	s.checks.stop()
	s.checks.finished = nil
}
