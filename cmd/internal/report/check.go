package report

import (
	"bytes"
	"encoding/json"
	"io"
	"math/big"
	"slices"
	"time"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// A Check is the outcome of one command on the instances of one spec.
type Check struct {
	Name      string
	Instances []Instance // at least one
	// Unlisted counts further instances, which a stop kept from starting. If there are
	// any, some of Instances did not start either, so the verdict is not Holds.
	Unlisted int
	Elapsed  time.Duration
}

// An Instance is one parameter set on one topology. Its Report is never nil.
type Instance struct {
	sweep.Outcome
	// Member is the topology, if that is one of a family.
	Member string
	// Graph and NeedsLabels are those of lang.Instance.
	Graph       *topology.Graph
	NeedsLabels *system.Asymmetry
}

func (i Instance) label() string { return Label(i.Report.Params, i.Member) }

// Verdict joins the verdicts of all instances.
func (c *Check) Verdict() properties.Verdict { return verdictOf(c.Instances) }

func verdictOf(instances []Instance) properties.Verdict {
	if len(instances) == 0 {
		return properties.Inconclusive
	}
	verdict := properties.Holds
	for _, instance := range instances {
		verdict = verdict.And(instance.Report.Verdict)
	}
	return verdict
}

// totalOf sums the counts of some instances. It lacks a count if one of them does.
func totalOf(instances []Instance) properties.Counts {
	add := func(sum, count *big.Int) *big.Int {
		if sum == nil || count == nil {
			return nil
		}
		return sum.Add(sum, count)
	}
	total := properties.Counts{States: new(big.Int), Transitions: new(big.Int)}
	for _, instance := range instances {
		counts := instance.Report.Exact()
		total.States, total.Transitions = add(total.States, counts.States), add(total.Transitions, counts.Transitions)
	}
	return total
}

// names lists the properties that some instance has a result for.
func (c *Check) names() []string {
	return collect(c.Instances, func(r *properties.Report) (names []string) {
		for _, result := range shown(r) {
			names = append(names, result.Name)
		}
		return names
	})
}

// shown leaves out the check for unread messages where there is no network to hold any,
// unless nothing else was asked for.
func shown(r *properties.Report) []properties.Result {
	if r.Assumptions.Network != "" || len(r.Results) == 1 {
		return r.Results
	}
	return slices.DeleteFunc(slices.Clone(r.Results), func(result properties.Result) bool {
		return result.Kind == system.NoUnread.String() && result.Verdict != properties.Violated
	})
}

// collect returns the distinct words that the instances give, in order of appearance.
func collect(instances []Instance, words func(*properties.Report) []string) []string {
	var all []string
	for _, instance := range instances {
		for _, word := range words(instance.Report) {
			if !slices.Contains(all, word) {
				all = append(all, word)
			}
		}
	}
	return all
}

// A finding is the result that is shown for a property across all instances.
type finding struct {
	Instance
	*properties.Result
}

// standing is the verdict by which a result's run is ranked. The extreme run of a sample ranks as a witness.
func standing(r *properties.Result) properties.Verdict {
	if r.Sample != nil && r.Verdict != properties.Violated {
		return properties.Holds
	}
	return r.Verdict
}

// findings returns each property's first violation, which in a sweep is the
// smallest; then the runs that reach a limit; then each property's last witness.
func (c *Check) findings() []finding {
	var found []finding
	for _, verdict := range []properties.Verdict{properties.Violated, properties.Inconclusive, properties.Holds} {
		for _, name := range c.names() {
			if slices.ContainsFunc(found, func(f finding) bool { return f.Name == name }) {
				continue
			}
			instances := slices.All(c.Instances)
			if verdict == properties.Holds {
				instances = slices.Backward(c.Instances)
			}
			for _, instance := range instances {
				result := instance.Report.Result(name)
				if result == nil || standing(result) != verdict {
					continue
				}
				if result.Trace != nil || verdict == properties.Violated {
					found = append(found, finding{instance, result})
					break
				}
			}
		}
	}
	return found
}

// Traces returns at most one run for each property, counterexamples first.
func (c *Check) Traces() []*counterexamples.Trace {
	var traces []*counterexamples.Trace
	for _, f := range c.findings() {
		if f.Trace != nil {
			traces = append(traces, f.Trace)
		}
	}
	return traces
}

// WriteJSON writes every instance's report under the joint verdict.
func (c *Check) WriteJSON(w io.Writer) error {
	reports := make([]*properties.Report, len(c.Instances))
	for i, instance := range c.Instances {
		reports[i] = instance.Report
		if reports[i].Results == nil {
			reports[i].Results = []properties.Result{}
		}
	}
	return WriteJSON(w, struct {
		Verdict   properties.Verdict   `json:"verdict"`
		Seconds   float64              `json:"seconds"`
		Instances []*properties.Report `json:"instances"`
		Unlisted  int                  `json:"unlisted_instances,omitempty"`
	}{c.Verdict(), c.Elapsed.Seconds(), reports, c.Unlisted})
}

// WriteJSON writes a value as every command does.
func WriteJSON[T any](w io.Writer, value T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(counterexamples.EscapeControls(text.Bytes()))
	return err
}
