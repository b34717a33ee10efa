package explorer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mc/mc/model/system"
)

// A manifest is a saved search.
type manifest struct {
	Key string
	// End is Unfinished if there is more to do.
	End    End
	States int64
	standing
	// Extents has the states of each shard, unless nothing needs them any more.
	Extents map[int][]extent
	// Of a graph.
	Columns map[int][]extent `json:",omitempty"`
	Labels  []system.Label   `json:",omitempty"`
}

// key names a search by all that decides its course.
func (s *search) key() string {
	view, reductions := s.options.View, s.program.Reductions()
	parts := []any{
		s.info.Digest, s.info.StateBytes, append([]int{}, s.info.Sizes...),
		append([]int{}, view.Properties...), view.Loops, view.Labels, view.Mail, view.Picks, reductions.Symmetry, reductions.Order,
		append([]Watch{}, s.watches...), s.options.MaxStates, s.graph != nil,
	}
	// The keys of the first release must stay as they are.
	if len(s.info.Revised) > 0 {
		parts = append(parts, s.info.Revised)
	}
	identity, _ := json.Marshal(parts)
	return fmt.Sprintf("%.12x", sha256.Sum256(identity))
}

// resume loads the saved search, if there is one, and returns how it ended.
func (s *search) resume() (found bool, end End, err error) {
	c := s.options.Checkpoint
	s.store.disk.prefix = s.key()
	var saved ballot
	if s.cluster.Rank() == 0 {
		if err = c.admit(s.info); err == nil {
			_, err = c.read(s.key()+searchSuffix, &saved.Manifest)
		}
		if saved.Manifest != nil && saved.Manifest.Key != s.key() {
			err = &damage{filepath.Join(c.dir, s.key()+searchSuffix), "it belongs to another search"}
		}
	}
	if err = s.vote(&saved, c.refusal(err)); err != nil {
		return false, Unfinished, err
	}
	m := saved.Manifest
	if m == nil {
		s.tidy()
		return false, Unfinished, s.vote(&ballot{}, nil)
	}
	if m.Culprit != nil {
		return true, Unfinished, s.failAgain(m.Culprit)
	}
	err = s.store.load(m.Extents, m.End == Unfinished || s.graph != nil, s.interruption)
	if err == nil && s.graph != nil {
		err = s.loadGraph(m)
	}
	if err = s.vote(&ballot{}, c.refusal(err)); err != nil {
		return false, Unfinished, err
	}
	s.tidy(m.Extents, m.Columns)
	s.standing, s.resumed = m.standing, m.States
	// The first release kept fewer flags. It is unknown whether the others fired, and
	// to say that they never did could be false.
	s.Fired = append(s.Fired, slices.Repeat([]bool{true}, max(0, len(s.info.Actions)-len(s.Fired)))...)
	if m.End == Unfinished {
		past := newHistory(s.Marks)
		for i, end := range past.ends {
			s.store.shards[i].queued = end
		}
		past.pop(&s.level)
	}
	return true, m.End, s.vote(&ballot{}, s.account())
}

// failAgain returns the error that a state gave on another rank or in another run.
func (s *search) failAgain(culprit *sighting) error {
	worker, err := s.worker(0)
	if err == nil {
		err = failure(context.WithoutCancel(s.ctx), worker, culprit.State)
	}
	return cmp.Or(err, errors.New("a state that failed before no longer does: the model has changed"))
}

// load checks the saved states. If they are wanted in memory, and fit, it brings
// them there. Otherwise they count as evicted.
func (s *store) load(extents map[int][]extent, wanted bool, interruption func() error) error {
	var total, longest int64
	for i := range s.own {
		shard := &s.own[i]
		shard.extents = extents[s.firstOwn+i]
		for _, e := range shard.extents {
			if err := s.disk.open(e.File); err != nil {
				return err
			}
			shard.saved += e.Count
		}
		total, longest = total+shard.saved, max(longest, shard.saved)
		s.grown.add(uint8(s.firstOwn + i))
	}
	buckets := uint64(longest)*3/2/bucketSlots + leastBuckets
	fits := wanted && total*int64(s.bytes)+int64(buckets)*5*bucketSlots*int64(len(s.own)) < s.budget.Left()/4*3 &&
		s.resizeIndex(buckets) == nil
	defer func() {
		for i := range s.own {
			s.spilled = s.spilled || s.own[i].evicted > 0
		}
	}()
	return s.pool.try(len(s.own), func(thread, i int) error {
		shard := &s.own[i]
		keep := fits && s.makeRoom(shard, int(shard.saved))
		err := s.scan(thread, shard, shard.saved, func(packed []byte) error {
			for keep && len(packed) > 0 {
				n := s.run(shard.count, len(packed)/s.bytes)
				packed = packed[copy(s.plain(shard, shard.count, n), packed):]
				shard.count += n
			}
			return interruption()
		})
		if keep && err == nil {
			s.reindex(s.firstOwn+i, &s.rooms[thread].probe)
		} else if !keep {
			shard.evicted, shard.sifted = shard.saved, shard.saved
		}
		return err
	})
}

func (d *disk) open(name string) error {
	if d.files[name] != nil {
		return nil
	}
	path := filepath.Join(d.dir, filepath.Base(name))
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &damage{path, "it is missing"}
	} else if err == nil {
		d.files[name] = file
	}
	return err
}

// tidy removes what killed or finished runs of this search left and no longer need.
func (s *search) tidy(kept ...map[int][]extent) {
	if s.cluster.Rank() != 0 {
		return
	}
	needed := map[string]bool{}
	for _, extents := range kept {
		for _, e := range slices.Concat(slices.Collect(maps.Values(extents))...) {
			needed[e.File] = true
		}
	}
	c := s.options.Checkpoint
	for _, name := range append(c.files(s.key(), statesSuffix), c.files(".tmp-"+s.key(), "")...) {
		if !needed[name] {
			_ = os.Remove(filepath.Join(c.dir, name))
		}
	}
}

func (s *search) saveIsDue() bool {
	return s.options.Checkpoint != nil && time.Since(s.began) >= s.nextSave
}

func (s *search) scheduleSave(took time.Duration) {
	s.nextSave = time.Since(s.began) + cmp.Or(s.options.Checkpoint.Interval, max(time.Minute, 20*took))
}

// save writes the new states, and only then the manifest that names them. It is
// called between rounds.
func (s *search) save(end End) error {
	if s.graph != nil && s.graph.abandoned {
		return nil
	}
	began := time.Now()
	s.noteFired()
	saved := ballot{Fired: s.Fired}
	err := s.postponed
	// A finished search needs its states only for paths.
	hasPath := slices.ContainsFunc(s.Hits, func(hit *sighting) bool { return hit != nil })
	whole := s.Culprit == nil && (end == Unfinished || hasPath || s.graph != nil)
	if err == nil && whole && s.graph != nil {
		err = s.graph.flush(s.store.disk)
	}
	if err == nil && whole {
		saved.Extents, err = s.store.persist()
	}
	if err := s.vote(&saved, err); err != nil {
		return err
	}
	s.Fired = saved.Fired
	if s.cluster.Rank() == 0 {
		m := manifest{Key: s.key(), End: end, States: s.states(), standing: s.standing, Extents: saved.Extents}
		if whole && s.graph != nil {
			m.Columns, m.Labels = s.graph.extents, s.graph.allLabels(s.program)
		}
		if err = s.options.Checkpoint.write(m.Key+searchSuffix, m); err == nil && !whole {
			s.tidy()
		}
	}
	s.scheduleSave(time.Since(began))
	return s.vote(&ballot{}, err)
}

// persist makes all states last, and returns where they are.
func (s *store) persist() (map[int][]extent, error) {
	if err := s.settle(); err != nil {
		return nil, err
	}
	if err := s.flush(); err != nil {
		return nil, err
	}
	extents := map[int][]extent{}
	for i := range s.own {
		if list := s.own[i].extents; list != nil {
			extents[s.firstOwn+i] = list
		}
	}
	if s.disk.output == nil {
		return extents, nil
	}
	return extents, s.disk.output.Sync()
}
