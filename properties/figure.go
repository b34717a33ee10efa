package properties

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/markov"
)

// A Figure is what a cost or a probability came to, or what it was claimed to be. In JSON it is
// a number or "unbounded".
type Figure struct {
	// Value is +Inf for an unbounded figure, and otherwise within Error of the truth.
	Value float64
	// Error is a proved, absolute bound. Only a mean or a probability has one.
	Error float64
	// Fraction is the figure itself if Error is 0, and otherwise a small fraction
	// within the bound. It is nil if none fits, or the figure is unbounded.
	Fraction *big.Rat

	// moreDigits are shown where the usual ones would look like a claimed figure that differs.
	moreDigits int
	// beside is "just below " or "just above " where even all digits look like it.
	beside string
}

// The significant digits that a figure is shown with, and those that tell any two values apart.
const usualDigits, allDigits = 9, 17

// Unbounded reports whether the figure exceeds every number.
func (f Figure) Unbounded() bool { return math.IsInf(f.Value, 1) }

// String spells the figure as "13", "48/7", "6.24738219", "just below 1" or "unbounded".
func (f Figure) String() string {
	switch {
	case f.Unbounded():
		return "unbounded"
	case f.Fraction != nil:
		return f.Fraction.RatString()
	}
	text := f.beside + f.decimal(f.Value)
	if text == "1" && f.Value < 1 {
		return "just below 1"
	}
	return text
}

// decimal spells a value with the figure's digits.
func (f Figure) decimal(value float64) string {
	return strconv.FormatFloat(value, 'g', usualDigits+f.moreDigits, 64)
}

// apartFrom returns the figure so spelled that it differs from another, which it is below or above.
func (f Figure) apartFrom(other Figure, below bool) Figure {
	for f.Fraction == nil && f.String() == f.decimal(other.Value) {
		switch {
		case usualDigits+f.moreDigits < allDigits:
			f.moreDigits++
		case below:
			f.moreDigits, f.beside = 0, "just below "
		default:
			f.moreDigits, f.beside = 0, "just above "
		}
	}
	return f
}

// MarshalJSON writes a number or "unbounded".
func (f Figure) MarshalJSON() ([]byte, error) {
	if f.Unbounded() {
		return json.Marshal(f.String())
	}
	return json.Marshal(f.Value)
}

// figureBetween returns the figure that is known to lie between two bounds.
func figureBetween(low, high float64) Figure {
	if math.IsInf(low, 1) {
		return Figure{Value: low}
	}
	f := Figure{Value: low + (high-low)/2, Error: high - low}
	fraction := markov.Bounds{Low: low, High: high}.Simplest()
	// About one interval in 1/(width*q*q) has a fraction of denominator q by accident.
	if q, _ := fraction.Denom().Float64(); q <= 10000 && q*q*f.Error < 1e-4 {
		f.Fraction = fraction
		f.Value, _ = fraction.Float64()
	}
	return f
}

// isUncertain reports whether a figure is a probability that is neither 0 nor 1. The state graph
// decides that, so it is known even if the bounds touch one of them.
func isUncertain(c *system.Cost, low, high float64) bool {
	return c.Event != nil && high > 0 && low < 1
}

// compareBetween returns -1 or 1 if all from low to high is below or above a
// claimed figure, and otherwise 0. A nil one is "unbounded".
func compareBetween(low, high float64, claimed *big.Rat) int {
	switch unbounded := math.IsInf(low, 1); {
	case unbounded && claimed == nil:
		return 0
	case claimed == nil || !unbounded && new(big.Rat).SetFloat64(high).Cmp(claimed) < 0:
		return -1
	case unbounded || new(big.Rat).SetFloat64(low).Cmp(claimed) > 0:
		return 1
	}
	return 0
}

// A Cost is the part of a Result that only a cost or a probability has. In JSON its fields
// stand among those of the Result.
type Cost struct {
	Value Figure `json:"value"`
	// Fraction spells Value if that is shown as a fraction, and ErrorBound is its Error.
	Fraction   string  `json:"fraction,omitempty"`
	ErrorBound float64 `json:"error_bound,omitempty"`
	// Compare and Claimed are the comparison, if the property makes one.
	Compare string  `json:"compare,omitempty"`
	Claimed *Figure `json:"claimed,omitempty"`
}

// Stabilization is the part of a Result that only a stabilizes property has.
// A count past math.MaxInt64 is given as that; see Exact.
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

	large StabilizationCounts
}
