package properties

import (
	"context"
	"errors"
	"fmt"

	"github.com/mc/mc/model/system"
)

// ErrNoStart is the error for a model without any start state.
var ErrNoStart = errors.New("there is no start state: every choice in init is dropped, or lies outside the bounds")

// Check decides the properties of one instance. Running out of time or memory, or a
// cancelled context, is no error: the Report says so, and what is still open is
// Inconclusive. An error means that the model or the options are unusable.
func Check(ctx context.Context, sys system.System, options Options) (*Report, error) {
	engine, err := options.engine()
	if err != nil {
		return nil, err
	}
	options.Engine = engine
	return checkWithInclusions(ctx, sys, options)
}

// checkSelected groups the properties by what they need, and explores once for each group.
func checkSelected(s *session) error {
	s.ledger.report.Engine = Explicit
	if s.options.Engine == Symbolic {
		s.ledger.report.Engine = Symbolic
		if err := refuseUnsuited(s.selected); err != nil {
			return err
		}
	}
	safety, others := partition(s.selected, (*property).isSafety)
	if s.options.Cluster != nil && len(others) > 0 {
		return notOnCluster(others)
	}
	inductive, others := partition(others, func(p *property) bool { return p.needs.induction })
	return inductionSearch{s}.checkBefore(inductive, func() error {
		return recoverySearch{s}.checkAfter(safety, others, checkRuns)
	})
}

// checkRuns decides the properties that speak of runs.
func checkRuns(s *session, safety, others []*property) error {
	graphed, passOnly := partition(others, func(p *property) bool { return p.needs.graph })
	done, err := passSearch{s}.checkAll(safety, graphed, passOnly)
	if done || err != nil {
		return err
	}
	if len(graphed) > 0 && s.options.Engine == Symbolic {
		return notSymbolic("check " + namesAndKinds(graphed) + " unless every configuration is a start state")
	}
	if len(graphed) > 0 {
		passOnly, err = passSearch{s}.checkQuick(passOnly)
		if err == nil {
			err = graphSearch{session: s}.check(safety, graphed)
		}
		if err == nil && s.ledger.gaveUp {
			err = (&autoSearch{safetySearch: safetySearch{s}, list: safety}).takeOver(graphed)
		}
	} else {
		err = safetySearch{s}.check(safety)
	}
	for _, p := range passOnly {
		// A pass takes less memory than a search, so it may still fit.
		stop := s.ledger.report.Stopped
		if err != nil || stop != Finished && stop != OutOfMemory && !s.options.KeepGoing {
			break
		}
		err = passSearch{s}.check(p)
	}
	return err
}

// notOnCluster is the error for properties that one process must check.
func notOnCluster(list []*property) error {
	return fmt.Errorf("several ranks can check only safety, and not %s; "+
		"select the others with --only, and check these in one process", namesAndKinds(list))
}
