package progress

import (
	"fmt"
	"math/big"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/properties"
)

// A Status is the latest news of some jobs. It is safe for concurrent use.
type Status struct {
	began time.Time

	mutex       sync.Mutex
	done, total int
	label       string
	latest      properties.Progress
	base        sample // the first of the latest label and phase, for the rate
	rate        float64
}

type sample struct {
	at     time.Time
	states int64
}

// NewStatus returns the status of a number of jobs that begin now.
func NewStatus(jobs int) *Status { return &Status{began: time.Now(), total: jobs} }

// Update records a moment in the job with a label.
func (s *Status) Update(label string, p properties.Progress) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	if label != s.label || p.Phase != s.latest.Phase || p.States < s.latest.States || s.base.at.IsZero() {
		s.base = sample{now, p.States}
		s.rate = 0
	} else if span := now.Sub(s.base.at); span >= liveEvery {
		s.rate = float64(p.States-s.base.states) / span.Seconds()
	}
	s.label, s.latest = label, p
}

// Finished counts a job as done.
func (s *Status) Finished() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done++
	s.label, s.latest = "", properties.Progress{}
}

// Line words the status: "3s exploring: 1.4M states, 470.0k/s, depth 31".
func (s *Status) Line() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	head := []string{time.Since(s.began).Truncate(time.Second).String()}
	if s.total > 1 {
		head = append(head, fmt.Sprintf("[%d/%d]", s.done, s.total))
	}
	p := s.latest
	for _, word := range []string{s.label, p.Phase} {
		if word != "" {
			head = append(head, word)
		}
	}
	var facts []string
	for _, fact := range []struct {
		known bool
		words string
	}{
		{p.States > 0, brief(float64(p.States)) + " states"},
		{p.States == 0 && p.Transitions > 0, brief(float64(p.Transitions)) + " steps"},
		{s.rate > 0, brief(s.rate) + "/s"},
		{p.Depth > 0, fmt.Sprint("depth ", p.Depth)},
		{p.Frontier > 0, "frontier " + brief(float64(p.Frontier))},
		{p.SymbolicStates != nil, briefBig(p.SymbolicStates) + " states in diagrams"},
		{p.Nodes > 0, brief(float64(p.Nodes)) + " nodes"},
		{p.Memory > 0, humanize.IBytes(uint64(p.Memory))},
	} {
		if fact.known {
			facts = append(facts, fact.words)
		}
	}
	return strings.TrimSuffix(strings.Join(head, " ")+": "+strings.Join(facts, ", "), ": ")
}

// briefBig is brief for a count of any size: "5.0e+47" once the prefixes are no longer well known.
func briefBig(n *big.Int) string {
	const leastExponential = 1e15
	if n == nil {
		return ""
	}
	if small, _ := n.Float64(); small < leastExponential {
		return brief(small)
	}
	return new(big.Float).SetInt(n).Text('e', 1)
}

// brief spells a count as "812" or "1.4M".
func brief(n float64) string {
	value, prefix := humanize.ComputeSI(n)
	if n < 1000 {
		return fmt.Sprintf("%.0f", n)
	}
	return fmt.Sprintf("%.1f%s", value, prefix)
}
