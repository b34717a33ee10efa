// Package progress shows that a long run is alive: as one line that is redrawn on
// a terminal, and elsewhere as a plain line now and then.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	liveDelay  = 400 * time.Millisecond // a quick run shows nothing
	liveEvery  = 100 * time.Millisecond
	plainEvery = 10 * time.Second
)

// A Meter shows a Status as it changes. It is safe for concurrent use.
type Meter struct {
	*Status
	out   io.Writer
	width func() int // of the terminal; nil elsewhere

	mutex sync.Mutex
	timer *time.Timer // nil once stopped
	drawn bool
}

// Start returns a running meter for a number of jobs. width gives the columns of
// the terminal behind out, and is nil if there is none.
func Start(out io.Writer, width func() int, jobs int) *Meter {
	m := &Meter{Status: NewStatus(jobs), out: out, width: width}
	delay := liveDelay
	if width == nil {
		delay = plainEvery
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.timer = time.AfterFunc(delay, m.draw)
	return m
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
		fmt.Fprintln(m.out, m.Line())
		m.timer.Reset(plainEvery)
		return
	}
	// A line that wraps cannot be redrawn.
	fmt.Fprintf(m.out, "\r%.*s\x1b[K", max(m.width()-1, 0), m.Line())
	m.drawn = true
	m.timer.Reset(liveEvery)
}
