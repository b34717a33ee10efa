// Package progress shows that a long run is alive: as one line that is redrawn on
// a terminal, and elsewhere as a plain line now and then.
package progress

import (
	"fmt"
	"io"
	"math/big"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/properties"
)

const (
	liveDelay  = 400 * time.Millisecond // a quick run shows nothing
	liveEvery  = 100 * time.Millisecond
	plainEvery = 10 * time.Second
)

// A Meter shows the latest news of some jobs. It is safe for concurrent use.
type Meter struct {
	out   io.Writer
	width func() int // of the terminal; nil elsewhere
	began time.Time

	mutex       sync.Mutex
	timer       *time.Timer // nil once stopped
	drawn       bool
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

// Start returns a running meter for a number of jobs. width gives the columns of
// the terminal behind out, and is nil if there is none.
func Start(out io.Writer, width func() int, jobs int) *Meter {
	m := &Meter{out: out, width: width, began: time.Now(), total: jobs}
	delay := liveDelay
	if width == nil {
		delay = plainEvery
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.timer = time.AfterFunc(delay, m.draw)
	return m
}

// Update records a moment in the job with a label.
func (m *Meter) Update(label string, p properties.Progress) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	now := time.Now()
	if label != m.label || p.Phase != m.latest.Phase || p.States < m.latest.States || m.base.at.IsZero() {
		m.base = sample{now, p.States}
		m.rate = 0
	} else if span := now.Sub(m.base.at); span >= liveEvery {
		m.rate = float64(p.States-m.base.states) / span.Seconds()
	}
	m.label, m.latest = label, p
}

// Finished counts a job as done.
func (m *Meter) Finished() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done++
	m.label, m.latest = "", properties.Progress{}
}

// Aside takes the line off the terminal while print runs.
func (m *Meter) Aside(print func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.drawn {
		fmt.Fprint(m.out, "\r\x1b[K")
		m.drawn = false
	}
	print()
}

// Stop takes the line away for good.
func (m *Meter) Stop() {
	m.Aside(func() {
		if m.timer != nil {
			m.timer.Stop()
			m.timer = nil
		}
	})
}

func (m *Meter) draw() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.timer == nil {
		return
	}
	if m.width == nil {
		fmt.Fprintln(m.out, m.line())
		m.timer.Reset(plainEvery)
		return
	}
	// A line that wraps cannot be redrawn.
	fmt.Fprintf(m.out, "\r%.*s\x1b[K", max(m.width()-1, 0), m.line())
	m.drawn = true
	m.timer.Reset(liveEvery)
}

func (m *Meter) line() string {
	head := []string{time.Since(m.began).Truncate(time.Second).String()}
	if m.total > 1 {
		head = append(head, fmt.Sprintf("[%d/%d]", m.done, m.total))
	}
	p := m.latest
	for _, word := range []string{m.label, p.Phase} {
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
		{m.rate > 0, brief(m.rate) + "/s"},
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
