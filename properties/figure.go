package properties

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
)

// A Figure is what a cost came to, or what it was claimed to be. In JSON it is
// a number or "unbounded".
type Figure struct {
	// Value is +Inf for an unbounded figure, and otherwise within Error of the truth.
	Value float64
	// Error is a proved, absolute bound. Only a mean has one.
	Error float64
	// Fraction is the figure itself if Error is 0, and otherwise a small fraction
	// within the bound. It is nil if none fits, or the figure is unbounded.
	Fraction *big.Rat
}

// Unbounded reports whether the figure exceeds every number.
func (f Figure) Unbounded() bool { return math.IsInf(f.Value, 1) }

// String spells the figure as "13", "48/7", "6.24738219" or "unbounded".
func (f Figure) String() string {
	switch {
	case f.Unbounded():
		return "unbounded"
	case f.Fraction != nil:
		return f.Fraction.RatString()
	default:
		return strconv.FormatFloat(f.Value, 'g', 9, 64)
	}
}

// MarshalJSON writes a number or "unbounded".
func (f Figure) MarshalJSON() ([]byte, error) {
	if f.Unbounded() {
		return json.Marshal(f.String())
	}
	return json.Marshal(f.Value)
}

// A Cost is the part of a Result that only a cost claim has. In JSON its fields
// stand among those of the Result.
type Cost struct {
	Value Figure `json:"value"`
	// Fraction spells Value if that is shown as a fraction, and ErrorBound is its Error.
	Fraction   string  `json:"fraction,omitempty"`
	ErrorBound float64 `json:"error_bound,omitempty"`
	// Compare and Claimed are the comparison, if the claim makes one.
	Compare string  `json:"compare,omitempty"`
	Claimed *Figure `json:"claimed,omitempty"`
}

// Stabilization is the part of a Result that only a stabilizes claim has.
type Stabilization struct {
	Configurations int64 `json:"configurations"`
	Legitimate     int64 `json:"legitimate"`
	// Closure says that no step leaves the legitimate configurations, and
	// Convergence that every fair run reaches one.
	Closure     Verdict `json:"closure"`
	Convergence Verdict `json:"convergence"`
	// Worst is the most steps before the first legitimate configuration, or nil
	// if that is unknown. An unfair cycle makes it unbounded, yet allows convergence.
	Worst *Figure `json:"worst_case,omitempty"`
	// Histogram[k] counts the configurations whose own worst case is k steps, and
	// Unbounded those that have none.
	Histogram []int64 `json:"histogram,omitempty"`
	Unbounded int64   `json:"unbounded,omitempty"`
	// Inputs names the variables that no action assigns. They keep their start values.
	Inputs []string `json:"inputs,omitempty"`
}
