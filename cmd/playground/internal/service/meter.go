package service

import (
	"time"

	"github.com/mc/mc/cmd/internal/progress"
	"github.com/mc/mc/properties"
)

// Progress is a moment in a check.
type Progress struct {
	Line   string `json:"line"`
	States int64  `json:"states"`
	// Done and Total count instances.
	Done  int `json:"done"`
	Total int `json:"total"`
}

const progressEvery = 80 * time.Millisecond

// A meter passes on the progress of a check that has one worker. It uses no timer, which could not
// interrupt the only thread.
type meter struct {
	status *progress.Status
	show   func(Progress)

	done, total int
	shownAt     time.Time
	shownPhase  string
}

func newMeter(instances int, show func(Progress)) *meter {
	return &meter{status: progress.NewStatus(instances), show: show, total: instances}
}

func (m *meter) Update(label string, p properties.Progress) {
	m.status.Update(label, p)
	// A phase may be long and silent, so its start is shown. A sweep may have too many for that.
	newPhase := m.total == 1 && p.Phase != m.shownPhase
	if newPhase || time.Since(m.shownAt) >= progressEvery {
		m.shownAt, m.shownPhase = time.Now(), p.Phase
		m.show(Progress{m.status.Line(), p.States, m.done, m.total})
	}
}

func (m *meter) Finished() {
	m.status.Finished()
	m.done++
	if m.done < m.total {
		m.Update("", properties.Progress{})
	}
}
