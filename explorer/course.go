package explorer

import (
	"cmp"
	"errors"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// run is the whole course of a search.
func (s *search) run() (*Result, error) {
	defer s.pool.rest()
	end, saved, err := s.begin()
	if err == nil && !saved {
		end, err = s.explore()
		end, err = s.conclude(end, err)
	} else if err != nil {
		end, s.shortage = endFor(err), memory.Shortage(err)
	}
	if end != Unfinished {
		s.noteFired()
		last := ballot{Fired: s.Fired}
		err = s.vote(&last, nil)
		s.Fired = last.Fired
	}
	if err != nil {
		s.close()
		return nil, err
	}
	r := s.result(end)
	if saved {
		r.States = s.resumed
	}
	return r, nil
}

// begin makes or loads the first level. It reports whether a checkpoint had the
// search already finished.
func (s *search) begin() (end End, finished bool, err error) {
	terms := ballot{RankWords: s.roundWords()}
	if s.cluster != nil {
		terms.Key = s.key()
	}
	if err := s.vote(&terms, s.store.resizeIndex(leastBuckets)); err != nil {
		return Unfinished, false, err
	}
	s.rankWords = terms.RankWords
	if s.options.Checkpoint != nil {
		defer s.scheduleSave(0)
		if found, end, err := s.resume(); found || err != nil {
			return end, end != Unfinished, err
		}
	}
	return Unfinished, false, s.start()
}

// explore expands level after level.
func (s *search) explore() (End, error) {
	for {
		for s.Cursor < s.level.cells() {
			if err := s.round(); err != nil {
				return Unfinished, err
			}
			s.report()
		}
		if err := s.descend(); err != nil {
			return Unfinished, err
		}
		switch {
		case s.level.states == 0:
			return Complete, nil
		case s.satisfied():
			return Stopped, nil
		case s.options.MaxStates > 0 && s.queuedStates() > s.options.MaxStates:
			return Capped, nil
		}
	}
}

// conclude saves what a later run can use, and turns errors that are ends into those.
func (s *search) conclude(end End, err error) (End, error) {
	if err != nil {
		s.shortage = memory.Shortage(err)
		if end = endFor(err); end != Unfinished {
			err = nil
		}
	}
	if s.options.Checkpoint == nil || s.Depth < 0 {
		return end, err
	}
	var saveErr error
	var outgrown *system.Outgrown
	switch {
	case end == TimedOut || end == Interrupted:
		if saveErr = s.save(Unfinished); endFor(saveErr) == OutOfDisk {
			end = OutOfDisk
		}
	case end == Complete || end == Stopped || end == Capped || s.Culprit != nil && errors.As(err, &outgrown):
		saveErr = s.save(end)
	}
	// A full disk takes nothing from a result that is already known.
	if saveErr != nil && endFor(saveErr) == Unfinished {
		return Unfinished, saveErr
	}
	return end, err
}

// descend makes a level of the states that the last one led to.
func (s *search) descend() error {
	err := s.postponed
	if err == nil {
		err = s.store.settle()
	}
	found := ballot{Spans: s.spans[:0]}
	for i := range s.store.grown.all() {
		if shard := &s.store.shards[i]; shard.settled() > shard.queued {
			found.Spans = append(found.Spans, span{Shard: i, First: shard.queued, Count: shard.settled() - shard.queued})
		}
	}
	s.spans = found.Spans
	if err := s.vote(&found, err); err != nil {
		return err
	}
	s.level.reset()
	for _, span := range found.Spans {
		s.level.add(span)
		s.store.shards[span.Shard].queued = span.First + span.Count
	}
	s.store.grown = shardSet{}
	s.store.squeezeExpanded(&s.level)
	s.Marks = s.level.appendMarks(s.Marks)
	s.Depth, s.Cursor = s.Depth+1, 0
	if s.Depth == 0 {
		s.Starts = s.level.states
	}
	return nil
}

// queuedStates counts the states of all levels, just after descend.
func (s *search) queuedStates() int64 { return s.Tally.Sources + s.level.states }

// satisfied reports whether the watches end the search.
func (s *search) satisfied() bool {
	hit, open := false, s.graph != nil
	for i := range s.watches {
		switch watch := &s.watches[i]; {
		case s.Hits[i] != nil && watch.Stop:
			return true
		case watch.Passive:
		case s.Hits[i] != nil:
			hit = true
		default:
			open = true
		}
	}
	return hit && !open
}

// interruption returns why the search should stop now, if it should.
func (s *search) interruption() error { return cmp.Or(s.ctx.Err(), s.cluster.interruption()) }
