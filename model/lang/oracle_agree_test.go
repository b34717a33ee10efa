package lang_test

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// interpret returns the naive graph of each instance of a spec.
func interpret(
	name string, read func(string) ([]byte, error), setting lang.Setting, maxTransitions int,
) ([]*naive.Graph, error) {
	checked, err := check.Load(name, read)
	if err != nil {
		return nil, err
	}
	given, err := checked.Setting(setting.Params, system.Assumptions{
		Network: setting.Network, Faults: setting.Faults, Daemon: setting.Daemon, Fairness: setting.Fairness,
		Topology: setting.Topology, Timeouts: setting.Timeouts, Reads: setting.Reads,
	})
	if err != nil {
		return nil, err
	}
	instances, err := naive.Instances(checked.Spec, given)
	if err != nil {
		return nil, err
	}
	graphs := make([]*naive.Graph, len(instances))
	for i, instance := range instances {
		graphs[i], err = instance.Explore(maxTransitions / len(instances))
		if err != nil {
			return nil, err
		}
	}
	return graphs, nil
}

// compile returns the system of each instance of a spec.
func compile(text string, setting lang.Setting) ([]system.System, error) {
	spec, err := lang.Parse("spec.mc", text)
	if err != nil {
		return nil, err
	}
	instances, err := spec.Instances(setting)
	if err != nil {
		return nil, err
	}
	systems := make([]system.System, len(instances))
	for i, instance := range instances {
		systems[i], err = instance.System(context.Background())
		if err != nil {
			return nil, err
		}
	}
	return systems, nil
}

// A comparison says how a compiled system differs from the oracle's graph of it.
type comparison func(sys system.System, oracle *naive.Graph) error

// agree returns the naive graphs of a spec, and the first way in which the
// compiled systems differ from them. Without graphs, the error is the interpreter's.
func agree(
	text string, setting lang.Setting, maxTransitions int, compare comparison,
) (graphs []*naive.Graph, err error) {
	read := func(string) ([]byte, error) { return []byte(text), nil }
	graphs, err = interpret("spec.mc", read, setting, maxTransitions)
	if err != nil {
		return nil, err
	}
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("panic: %v\n%s", reason, debug.Stack())
		}
	}()
	systems, err := compile(text, setting)
	if err != nil {
		return graphs, fmt.Errorf("compiling: %w", err)
	}
	if len(systems) != len(graphs) {
		return graphs, fmt.Errorf("instances: got %d, want %d", len(systems), len(graphs))
	}
	for i, sys := range systems {
		if err := compare(sys, graphs[i]); err != nil {
			return graphs, err
		}
	}
	return graphs, nil
}

func sameInEveryWay(sys system.System, oracle *naive.Graph) error {
	_, err := sameWhenReduced(sys, oracle)
	return errors.Join(sameGraph(sys, oracle), err)
}

func sameGraph(sys system.System, oracle *naive.Graph) error {
	assumed := sys.Info().Assumptions
	want := describe(oracle, assumed)
	for _, labels := range []bool{false, true} {
		// Sizing sees the whole of a small spec, so some walks start from a layout
		// that is too tight, and must outgrow it.
		start := sys
		if plan := sizing.PlanOf(sys.Info().Sizes); !labels && len(oracle.Nodes)%3 == 0 {
			for i := range plan.Sizes {
				plan.Sizes[i] /= 2
			}
			var err error
			start, err = sys.Resize(plan.Values())
			if err != nil {
				return fmt.Errorf("resizing: %w", err)
			}
		}
		w, err := walk(start, system.View{Loops: true, Labels: labels}, 2*oracle.Transitions+100)
		if err != nil {
			return fmt.Errorf("exploring: %w", err)
		}
		for i, got := range describe(&w.Graph, assumed) {
			if got != want[i] {
				return fmt.Errorf("graphs differ: with labels %t, compiled\n%s\nbut interpreted\n%s",
					labels, got, want[i])
			}
		}
	}
	return sameVerdicts(sys, oracle, system.Reductions{})
}

func checkSafety(sys system.System, reduce system.Reductions, keepGoing bool) (*properties.Report, error) {
	options := properties.Options{
		KeepGoing: keepGoing, Workers: 1, Memory: 1 << 30,
		NoSymmetry: !reduce.Symmetry, NoOrder: !reduce.Order, NoSlicing: !reduce.Slicing,
	}
	for _, claim := range sys.Info().Properties {
		if claim.Kind.IsSafety() {
			options.Only = append(options.Only, claim.Name)
		}
	}
	if options.Only == nil {
		options.Only = []string{"unread"} // naming none would mean all
	}
	return properties.Check(context.Background(), sys, options)
}

// sameVerdicts wants a whole check to find the oracle's violations, by runs as
// short as the oracle's.
func sameVerdicts(sys system.System, oracle *naive.Graph, reduce system.Reductions) error {
	report, err := checkSafety(sys, reduce, true)
	if errors.Is(err, properties.ErrNoStart) && len(oracle.Nodes) == 0 {
		return nil
	} else if err != nil {
		return fmt.Errorf("checking: %w", err)
	}
	if reduce == (system.Reductions{}) && report.Stopped == properties.Finished {
		got := fmt.Sprint(report.States, report.Transitions)
		want := fmt.Sprint(len(oracle.Nodes), oracle.Transitions)
		if got != want {
			return fmt.Errorf("counts differ: got %s, want %s", got, want)
		}
	}
	_, erred := oracle.Violated[naive.Error]
	_, limited := oracle.Violated[naive.Limit]
	if erred && report.Result(properties.ErrorProperty) == nil {
		return errors.New("verdicts differ: a run-time error is not reported")
	}
	cut := slices.ContainsFunc(append(oracle.Nodes, &oracle.Start), func(node *naive.Node) bool {
		return node.Status&system.Cut != 0
	})
	for _, result := range report.Results {
		depth, violated := oracle.Violated[result.Name]
		if (erred || limited) && result.Kind == system.Assertion.String() && report.Assumptions.Daemon != "central" {
			continue // as in describe
		}
		if (erred || limited) && result.Verdict == properties.Inconclusive && result.Name != properties.ErrorProperty {
			continue // the first state that seems to decide a property may be one where it fails to evaluate
		}
		want := properties.Holds
		switch {
		case depth == naive.NoRun && (cut || erred || limited):
			want = properties.Inconclusive
		case violated:
			want = properties.Violated
		case (erred || limited) && result.Kind != system.Reachable.String():
			want = properties.Inconclusive
		}
		if result.Verdict != want {
			return fmt.Errorf("verdicts differ: %s is %v (%s), want %v",
				result.Name, result.Verdict, result.Reason, want)
		}
		if *replaying && want == properties.Violated && depth != naive.NoRun {
			if err := stillViolates(sys, result.Trace); err != nil {
				return fmt.Errorf("replaying: %s: %w", result.Name, err)
			}
		}
		if want != properties.Violated || depth == naive.NoRun || result.Trace.MaybeNotShortest {
			continue
		}
		// An error in a property and one on a step are found together if their states are equally deep.
		tied := result.Name == properties.ErrorProperty && len(result.Trace.Steps) == depth+1 &&
			!slices.ContainsFunc(append(oracle.Nodes, &oracle.Start), func(node *naive.Node) bool {
				return node.Depth < depth && slices.Contains(node.Failures, naive.Error)
			})
		if len(result.Trace.Steps) != depth && !tied {
			return fmt.Errorf("traces differ: %s is violated in %d steps, want %d",
				result.Name, len(result.Trace.Steps), depth)
		}
	}
	return nil
}
