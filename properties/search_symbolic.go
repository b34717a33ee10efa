package properties

import (
	"errors"
	"time"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/symbolic"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// A symbolicSearch is a safetySearch on decision diagrams.
type symbolicSearch struct{ safetySearch }

// A symbolicFinding is what one search found, and the limit or other error that ended it, if any.
type symbolicFinding struct {
	*symbolic.Result
	err error
}

// check decides safety properties with the symbolic engine alone.
func (s symbolicSearch) check(list []*property) error {
	var shown time.Time
	found := s.explore(list, func(p symbolic.Progress) (int64, error) {
		if isDue(&shown) {
			s.progress(withDiagrams(Progress{Phase: "exploring"}, p))
		}
		return s.options.Memory, nil
	})
	if unsupported, is := errors.AsType[*system.Unsupported](found.err); is {
		return notSymbolic("handle " + unsupported.What)
	}
	return s.record(list, found)
}

// isDue reports whether it is time to show progress again, and if so notes that it was.
func isDue(shown *time.Time) bool {
	if time.Since(*shown) < 100*time.Millisecond {
		return false
	}
	*shown = time.Now()
	return true
}

// withDiagrams adds the figures of a symbolic search to some progress.
func withDiagrams(progress Progress, p symbolic.Progress) Progress {
	if p.States != nil && p.States.Sign() > 0 {
		progress.SymbolicStates = p.States
	}
	progress.Nodes = p.Nodes
	progress.Memory += p.Memory
	return progress
}

func (s symbolicSearch) explore(list []*property, pace func(symbolic.Progress) (int64, error)) symbolicFinding {
	question := symbolic.Question{Properties: idsOf(list), Watches: s.matches(list)}
	for _, watch := range watchesOf(list) {
		question.Paths = append(question.Paths, s.wantsRun(watch))
	}
	result, err := symbolic.Search(s.ctx, s.system, question, symbolic.Options{Pace: pace})
	return symbolicFinding{result, err}
}

// record enters a search in the ledger, with the verdicts that it allows.
func (s symbolicSearch) record(list []*property, found symbolicFinding) error {
	if stop, _ := StopOf(s.ctx, found.err); found.err != nil && stop == Finished {
		return found.err
	}
	// The counts stand even if a limit ends the check while its runs are being shown.
	s.count(found.Result)
	s.session = new(*s.session)
	if err := s.use(found.System); err != nil {
		return err
	}
	examples, err := s.confirmHits(list, found.Hits)
	if err != nil {
		return err
	}
	if found.err != nil {
		s.ledger.report.describeState(s.info)
		return errors.Join(s.recordExamples(watchesOf(list), examples), s.ledger.absorb(found.err))
	}
	summary := &explorer.Result{End: found.End, Status: found.Status, Fired: found.Fired}
	if found.HasStart {
		summary.Starts = 1
	}
	defer s.count(found.Result)
	return s.safetySearch.record(list, &exploration{Result: summary, session: s.session, examples: examples})
}

// count enters the size of a search.
func (s symbolicSearch) count(found *symbolic.Result) {
	report := s.ledger.report
	report.Engine, report.Depth = Symbolic, found.Depth
	if found.Saturated {
		report.Depth = EveryDepth
	}
	report.setCounts(found.States, found.Transitions)
}

// confirmHits turns hits into runs. Of a violation whose path there was no time or room to find, it tells the ledger.
func (s symbolicSearch) confirmHits(list []*property, hits []*symbolic.Hit) (retrace.Examples, error) {
	s.noteViolations(list, hits)
	examples := retrace.Examples{}
	for i, watch := range watchesOf(list) {
		hit := hits[i]
		confirmed := true
		switch {
		case hit == nil:
			continue
		case hit.Path != nil || hit.State == nil:
			example, err := s.retracer.ConfirmFrom(watch, hit.Forks, hit.Path)
			if err != nil && !errors.Is(err, retrace.ErrTooManySteps) {
				return nil, err
			}
			examples[watch.ID], confirmed = example, example != nil || err != nil
		case watch.Witness && !watch.Match.Failure:
			examples[watch.ID] = nil
			confirmed = s.retracer.InState(watch, hit.State, watch.Match.Status) != nil
		}
		if !confirmed {
			return nil, retrace.Mismatch("it does not show %s", watch.Property.Name)
		}
	}
	return examples, nil
}

// noteViolations keeps the violations among some hits, in case a limit ends the check before their runs are shown.
func (s symbolicSearch) noteViolations(list []*property, hits []*symbolic.Hit) {
	for i, watch := range watchesOf(list) {
		if hits[i] != nil && (watch.ID == system.RunTimeError || watch.Refutes()) {
			s.ledger.foundViolation(watch.ID)
		}
	}
}
