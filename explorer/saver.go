package explorer

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/mc/mc/explorer/internal/checkpoint"
	"github.com/mc/mc/explorer/internal/disk"
	"github.com/mc/mc/explorer/internal/edges"
	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/internal/store"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A saver writes a search to its checkpoint, and loads it again. Each rank handles its own states, and rank 0 the
// manifest.
type saver struct {
	checkpoint *Checkpoint
	key        string
	problem    problem
	next       time.Time // when a save is due

	progress *checkpoint.Progress
	store    *store.Store
	table    *edges.Table // nil unless the edges are wanted
	disk     *disk.Disk
	budget   *memory.Budget
	ranks    *coordinator
	workers  *workers

	journal system.Journal // nil unless the states refer to tables
	chunks  []disk.Extent  // of the journal, so far
}

func (s *saver) keepsManifest() bool { return s.ranks.group.Rank() == 0 }

// load restores the states, the edges and the progress, and returns the manifest, or nil if nothing was saved.
func (s *saver) load() (*checkpoint.Manifest, error) {
	folder := &s.checkpoint.folder
	var shared summary
	var err error
	if s.keepsManifest() {
		shared.Manifest, err = folder.Load(s.key, s.problem.info)
	}
	if err := s.ranks.agree(&shared, folder.Refusal(err)); err != nil {
		return nil, err
	}
	m := shared.Manifest
	if m == nil {
		s.removeUnused(&checkpoint.Manifest{Key: s.key})
		// No rank may make its file until that is done.
		return nil, s.ranks.check(nil)
	}
	if len(m.Layouts) > len(s.progress.Layouts) {
		return nil, savedLayouts(m.Layouts)
	}
	if err := s.loadTables(m.Tables); err != nil {
		return nil, folder.Refusal(err)
	}
	if m.Culprit != nil {
		return nil, s.workers.failAgain(s.ranks.ctx, m.Culprit.State)
	}
	err = s.store.Load(m.Extents, End(m.End) == Unfinished || s.table != nil, s.ranks.interrupted)
	if err == nil && s.table != nil {
		err = s.loadEdges(m)
	}
	if err := s.ranks.check(folder.Refusal(err)); err != nil {
		return nil, err
	}
	s.removeUnused(m)
	*s.progress = m.Progress
	// The first release kept fewer flags. It is unknown whether the other actions fired, and to say that they never
	// did could be false.
	for len(s.progress.Fired) < len(s.problem.info.Actions) {
		s.progress.Fired = append(s.progress.Fired, true)
	}
	return m, nil
}

func (s *saver) loadEdges(m *checkpoint.Manifest) error {
	if s.store.Spilled() {
		return s.budget.Exhausted()
	}
	err := s.table.Load(s.disk, m.Columns, m.Labels, s.ranks.interrupted)
	s.store.WriteRefs = !s.table.Abandoned()
	return err
}

func (s *saver) removeUnused(m *checkpoint.Manifest) {
	if s.keepsManifest() {
		s.checkpoint.folder.RemoveUnused(m)
	}
}

func (s *saver) due() bool { return time.Until(s.next) <= 0 }

// schedule sets the time of the next save, after one that took so long.
func (s *saver) schedule(took time.Duration) {
	s.next = time.Now().Add(cmp.Or(s.checkpoint.Interval, max(time.Minute, 20*took)))
}

// save writes the new states, and only then the manifest that names them. It is called between rounds.
func (s *saver) save(end End) error {
	if s.table != nil && s.table.Abandoned() {
		return nil
	}
	began := time.Now()
	s.workers.addFired(s.progress.Fired)
	shared := summary{Fired: s.progress.Fired}
	m := &checkpoint.Manifest{Key: s.key, End: uint8(end)}
	needsStates := s.needsStates(end)
	err := s.ranks.postponed
	if err == nil && (needsStates || s.progress.Culprit != nil) {
		err = s.saveTables()
		m.Tables = s.chunks
	}
	if err == nil && needsStates && s.table != nil {
		m.Columns, err = s.table.Save(s.disk)
		m.Labels = s.table.AllLabels(s.problem.program.Labels())
	}
	if err == nil && needsStates {
		shared.Extents, err = s.store.Save() // which makes the columns safe on disk too
	}
	if err := s.ranks.agree(&shared, err); err != nil {
		return err
	}
	s.progress.Fired = shared.Fired
	if s.keepsManifest() {
		m.States = s.ranks.states()
		m.Progress = *s.progress
		m.Extents = shared.Extents
		err = s.checkpoint.folder.Save(m)
	}
	// A search that has grown no longer needs the states in its narrower layouts.
	if err == nil && (!needsStates || len(m.Layouts) > 0) {
		s.removeUnused(m)
	}
	s.schedule(time.Since(began))
	return s.ranks.check(err)
}

// needsStates reports whether a later run will read the states. After the end it does so only for a path or a graph.
func (s *saver) needsStates(end End) bool {
	hasHit := slices.ContainsFunc(s.progress.Hits, func(hit *level.Entry) bool { return hit != nil })
	return s.progress.Culprit == nil && (end == Unfinished || hasHit || s.table != nil)
}

// saveAtEnd saves what a later run can use of a search that has ended, or failed. It returns the end and the failure
// to report, which differ from those given only if the save went wrong.
func (s *saver) saveAtEnd(end End, failure error) (End, error) {
	if s.progress.Depth < 0 {
		return end, failure
	}
	outgrown := s.progress.Culprit != nil && errors.As(failure, new(*system.Outgrown))
	var err error
	switch {
	case end == TimedOut || end == Interrupted:
		err = s.save(Unfinished)
		if endFor(err) == OutOfDisk {
			end = OutOfDisk
		}
	case end == Complete || end == Stopped || end == Capped || outgrown:
		err = s.save(end)
	}
	// A full disk takes nothing from a result that is already known.
	if err != nil && endFor(err) == Unfinished {
		return Unfinished, err
	}
	return end, failure
}
