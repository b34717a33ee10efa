package properties

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"

	"github.com/mc/mc/model/system"
)

// The symbolic engine counts past any integer type. A field of type int64 then has math.MaxInt64, and
// the method Exact of its struct has the count itself, which is also what JSON shows.

const (
	// NotCounted is the Transitions of a search that did not count them, and the States of a proof by a SAT solver.
	NotCounted = -1
	// EveryDepth is the Depth of a search that judged every reachable state, without measuring how far
	// from the start they lie.
	EveryDepth = math.MaxInt
)

// Counts are the size of a search.
type Counts struct {
	// Each is nil if it was not counted.
	States, Transitions *big.Int
}

// Exact returns States and Transitions, however large they are.
func (r *Report) Exact() Counts {
	var counts Counts
	if r.States != NotCounted {
		counts.States = exact(r.States, r.large.States)
	}
	if r.Transitions != NotCounted {
		counts.Transitions = exact(r.Transitions, r.large.Transitions)
	}
	return counts
}

// setCounts takes nil for what was not counted.
func (r *Report) setCounts(states, transitions *big.Int) {
	r.large = Counts{states, transitions}
	r.States, r.Transitions = NotCounted, NotCounted
	if states != nil {
		r.States = clamped(states)
	}
	if transitions != nil {
		r.Transitions = clamped(transitions)
	}
}

// MarshalJSON writes the exact counts, and null for what was not computed.
func (r Report) MarshalJSON() ([]byte, error) {
	type fields Report
	var depth *int
	if r.Depth != EveryDepth {
		depth = &r.Depth
	}
	counts := r.Exact()
	// The outer fields hide those of the same name, and are repeated here for the sake of their order.
	return marshalUnescaped(struct {
		Name        string             `json:"name"`
		Verdict     Verdict            `json:"verdict"`
		Params      Params             `json:"params"`
		Assumptions system.Assumptions `json:"assumptions"`
		States      *big.Int           `json:"states"`
		Transitions *big.Int           `json:"transitions"`
		Depth       *int               `json:"depth"`
		fields
	}{r.Name, r.Verdict, r.Params, r.Assumptions, counts.States, counts.Transitions, depth, fields(r)})
}

// StabilizationCounts are the counts of a Stabilization, under the same names.
type StabilizationCounts struct {
	Configurations, Legitimate, Unbounded *big.Int
	Histogram                             []*big.Int
}

// Exact returns the counts, however large they are.
func (s *Stabilization) Exact() StabilizationCounts {
	counts := StabilizationCounts{
		Configurations: exact(s.Configurations, s.large.Configurations),
		Legitimate:     exact(s.Legitimate, s.large.Legitimate),
		Unbounded:      exact(s.Unbounded, s.large.Unbounded),
	}
	for steps, count := range s.Histogram {
		var large *big.Int
		if steps < len(s.large.Histogram) {
			large = s.large.Histogram[steps]
		}
		counts.Histogram = append(counts.Histogram, exact(count, large))
	}
	return counts
}

// setCounts enters all the counts. The legitimate configurations are the first of the histogram.
func (s *Stabilization) setCounts(configurations, unbounded *big.Int, histogram []*big.Int) {
	s.large = StabilizationCounts{configurations, new(big.Int), unbounded, histogram}
	if len(histogram) > 0 {
		s.large.Legitimate = histogram[0]
	}
	s.Configurations, s.Legitimate = clamped(configurations), clamped(s.large.Legitimate)
	s.Unbounded, s.Histogram = clamped(unbounded), nil
	for _, count := range histogram {
		s.Histogram = append(s.Histogram, clamped(count))
	}
}

// setSmallCounts is setCounts for those of an explicit pass.
func (s *Stabilization) setSmallCounts(configurations, unbounded int64, histogram []int64) {
	s.Configurations, s.Unbounded, s.Histogram = configurations, unbounded, histogram
	if len(histogram) > 0 {
		s.Legitimate = histogram[0]
	}
}

// MarshalJSON writes the exact counts.
func (s Stabilization) MarshalJSON() ([]byte, error) {
	type fields Stabilization
	counts := s.Exact()
	if s.Unbounded == 0 {
		counts.Unbounded = nil
	}
	return marshalUnescaped(struct {
		Configurations *big.Int `json:"configurations"`
		Legitimate     *big.Int `json:"legitimate"`
		fields
		Histogram []*big.Int `json:"histogram,omitempty"`
		Unbounded *big.Int   `json:"unbounded,omitempty"`
	}{counts.Configurations, counts.Legitimate, fields(s), counts.Histogram, counts.Unbounded})
}

func clamped(count *big.Int) int64 {
	if count.IsInt64() {
		return count.Int64()
	}
	return math.MaxInt64
}

// exact undoes clamped.
func exact(field int64, large *big.Int) *big.Int {
	if field == math.MaxInt64 && large != nil {
		return new(big.Int).Set(large)
	}
	return big.NewInt(field)
}

// marshalUnescaped leaves it to the caller's encoder whether to escape text for HTML.
func marshalUnescaped[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}
