package explorer

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/mc/mc/explorer/internal/checkpoint"
	"github.com/mc/mc/explorer/internal/cluster"
	"github.com/mc/mc/explorer/internal/disk"
	"github.com/mc/mc/explorer/internal/edges"
	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/internal/pool"
	"github.com/mc/mc/explorer/internal/store"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A search is the breadth-first loop. It goes through the frontier in rounds: the planner divides a range of it into
// tasks, the expander makes their successors, the ranks agree on the outcome, and the inserter stores what is new.
// Between rounds the saver may write a checkpoint.
type search struct {
	ctx      context.Context
	problem  problem
	options  Options
	watches  []Watch
	progress checkpoint.Progress
	marks    markSpace
	frontier level.Level
	spans    []level.Span // kept so that finding the next level allocates nothing

	budget  *memory.Budget
	pool    *pool.Pool
	workers *workers
	store   *store.Store
	disk    *disk.Disk   // nil without a scratch folder or a checkpoint
	table   *edges.Table // nil unless the edges are wanted

	ranks    *coordinator
	planner  *planner
	expander *expander
	inserter *inserter
	saver    *saver // nil without a checkpoint

	sleepTrial sleepTrial

	key      string // empty unless a checkpoint or a cluster needs it
	resumed  int64  // states loaded from the checkpoint
	reported time.Time

	widening     *system.Widening // that led to this search, if one did
	shown        Progress         // how far the search before it came
	startedAgain bool
}

func newSearch(ctx context.Context, p problem, options Options) *search {
	threads := options.Workers
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	threads = min(threads, level.ShardCount)
	s := &search{
		ctx: ctx, problem: p, options: options, watches: p.watches, reported: time.Now(),
		marks:  markSpace{budget: memory.NewBudget(0)},
		budget: memory.NewBudget(options.Memory), pool: pool.New(threads), workers: newWorkers(p.program, threads),
		progress: checkpoint.Progress{
			Depth: -1, Hits: make([]*level.Entry, len(p.watches)), Fired: make([]bool, len(p.info.Actions)),
		},
	}
	if options.Checkpoint != nil || options.Cluster != nil {
		s.key = cmp.Or(options.key, p.key(options))
	}
	switch {
	case options.Checkpoint != nil:
		s.disk = disk.New(options.Checkpoint.folder.Dir, s.key)
	case options.Scratch != "":
		s.disk = disk.NewTemporary(options.Scratch)
	}
	group := options.Cluster.group()
	first, end := group.Shards(group.Rank())
	s.store = store.New(store.Config{
		StateBytes: p.info.StateBytes, Budget: s.budget, Pool: s.pool, FirstShard: first, EndShard: end,
		Disk: s.disk, Pinned: p.graph, Interrupted: s.storeInterrupted,
		Policy: *cmp.Or(options.policy, &store.DefaultPolicy), Progress: &s.progress, Frontier: &s.frontier,
	})
	if p.graph {
		s.table = edges.NewTable(s.budget, p.info.AtomWords())
		s.store.WriteRefs = true
	}
	s.ranks = &coordinator{ctx: ctx, group: group, store: s.store, workers: s.workers}
	s.planner = newPlanner(s.store, group, threads, s.budget.Limit())
	s.expander = &expander{
		ctx: ctx, interrupted: s.ranks.interrupted, watches: p.watches, atomWords: p.info.AtomWords(),
		progress: &s.progress, frontier: &s.frontier, store: s.store, pool: s.pool, workers: s.workers,
		tasks: newTaskList(len(p.watches)),
	}
	s.inserter = &inserter{
		store: s.store, table: s.table, pool: s.pool, budget: s.budget, tasks: s.expander.tasks, progress: &s.progress,
	}
	if group != nil {
		s.inserter.exchange = cluster.NewExchange(group, &s.store.Packing, s.pool, s.expander.tasks.budget)
	}
	if options.Checkpoint != nil {
		s.saver = &saver{
			checkpoint: options.Checkpoint, key: s.key, problem: p, progress: &s.progress,
			store: s.store, table: s.table, disk: s.disk, budget: s.budget, ranks: s.ranks, workers: s.workers,
			journal: system.JournalOf(p.program),
		}
	}
	return s
}

// storeInterrupted tells the store when to drop long work. With a checkpoint it sometimes must not, because the save
// that follows an interrupt needs the duplicates of spilled states removed, and in a cluster needs a whole round.
func (s *search) storeInterrupted() error {
	if s.saver != nil && (s.store.Spilled() || s.ranks.group != nil) {
		return nil
	}
	return s.ranks.interrupted()
}

func (s *search) close() {
	s.expander.tasks.close()
	s.budget.Close()
	s.marks.budget.Close()
	if s.disk != nil {
		s.disk.Close()
	}
}

// run is the whole search.
func (s *search) run() (*Result, error) {
	defer func() { s.pool.Stop() }()
	s, end, err := s.beginInSavedLayout()
	alreadyFinished := end != Unfinished
	explores := err == nil && !alreadyFinished
	if explores {
		s, end, err = s.exploreAndGrow()
	}
	shortage := memory.Shortage(err)
	if err != nil {
		end = endFor(err)
	}
	if end != Unfinished {
		err = nil // a limit was reached, which is no failure
	}
	if explores && s.saver != nil {
		end, err = s.saver.saveAtEnd(end, err)
	}
	if end != Unfinished {
		s.workers.addFired(s.progress.Fired)
		last := summary{Fired: s.progress.Fired}
		err = s.ranks.agree(&last, nil)
		s.progress.Fired = last.Fired
	}
	if err != nil {
		s.retire()
		return nil, err
	}
	r := s.result(end)
	r.Shortage = shortage
	if alreadyFinished {
		r.States = s.resumed
	}
	return r, nil
}

// prepare makes the index, for about so many states in the longest shard, and brings the ranks into step.
func (s *search) prepare(longestShard int64) error {
	first := summary{Key: s.key, RankWords: s.planner.roundWords()}
	err := s.ranks.agree(&first, s.store.ExpectStates(longestShard))
	s.planner.rankWords = first.RankWords
	return err
}

// begin stores the start states, or loads a checkpoint. If that has the search already finished, it returns its end.
func (s *search) begin() (End, error) {
	if err := s.prepare(0); err != nil {
		return Unfinished, err
	}
	if s.saver == nil {
		return Unfinished, s.start()
	}
	defer s.saver.schedule(0)
	saved, err := s.saver.load()
	if err != nil {
		return Unfinished, err
	}
	if saved == nil {
		return Unfinished, s.start()
	}
	s.resumed = saved.States
	end := End(saved.End)
	if end == Unfinished {
		past := level.NewHistory(s.progress.Marks)
		s.store.ResumeLevel(&past.Ends)
		past.Pop(&s.frontier)
	}
	err = s.inserter.keepWithinBudget()
	return end, s.ranks.check(err)
}

// start stores the start states. Every rank makes them all, and keeps its own.
func (s *search) start() error {
	t := s.expander.tasks.get(0)
	t.reset(0, 0, s.planner.partition(0, 1))
	var stop error
	worker, err := s.workers.get(0)
	if err == nil {
		err = worker.Start(s.ctx, func(batch *system.Batch) bool {
			stop = cmp.Or(s.addStarts(t, batch), s.ranks.interrupted())
			return stop == nil
		})
	}
	var outcome summary
	if errors.As(err, new(*system.Outgrown)) {
		outcome.Culprit = &level.Entry{Depth: -1}
	}
	err = cmp.Or(stop, err)
	if err == nil {
		err = s.flushStarts(t)
	}
	err = s.ranks.agree(&outcome, err)
	if err != nil && s.ranks.group != nil {
		// The ranks may have stopped at different start states, and so have different hits.
		clear(s.progress.Hits)
	}
	return err
}

func (s *search) addStarts(t *task, batch *system.Batch) error {
	if err := s.expander.addBatch(t, batch, 0); err != nil {
		return err
	}
	if t.outbox.Words >= s.planner.taskWords {
		err := s.flushStarts(t)
		s.report()
		if err == nil {
			err = s.pace()
		}
		if err != nil {
			return err
		}
	}
	if most := s.options.MaxStates; most > 0 && s.store.Len() > most {
		return Capped.asError()
	}
	return nil
}

// flushStarts stores the start states that a task has collected, and empties it.
func (s *search) flushStarts(t *task) error {
	keepEarliest(s.progress.Hits, t.hits)
	s.progress.Tally.Status |= t.tally.Status & system.Cut
	err := s.inserter.insertStarts(t)
	t.reset(0, 0, s.planner.partition(t.outbox.Words, 1))
	return cmp.Or(err, s.inserter.keepWithinBudget())
}

// explore expands level after level.
func (s *search) explore() (End, error) {
	s.expander.leastHits = s.orderMayVary(level.NewHistory(s.progress.Marks).States)
	for {
		for s.progress.Cursor < s.frontier.Cells() {
			if err := s.round(); err != nil {
				return Unfinished, err
			}
			s.report()
			if err := s.pace(); err != nil {
				return Unfinished, err
			}
		}
		if err := s.nextLevel(); err != nil {
			return Unfinished, err
		}
		states := s.progress.Tally.Sources + s.frontier.States
		switch {
		case s.frontier.States == 0:
			return Complete, nil
		case WatchesEnd(s.watches, s.progress.Hits, s.table != nil):
			return Stopped, nil
		case s.options.MaxStates > 0 && states > s.options.MaxStates:
			return Capped, nil
		}
		s.prepareSleep(states)
	}
}

// round advances the cursor. If it fails, the cursor and the counts stay as they were, and doing it again would store
// the same states in the same order.
func (s *search) round() error {
	plan := s.planner.next(&s.frontier, s.progress.Cursor)
	var outcome summary
	err := s.expand(&plan, &outcome)
	err = s.ranks.agree(&outcome, err)
	if err == errRoundTooLarge {
		s.planner.shrink()
		s.expander.tasks.dropFilters()
		return nil
	}
	if err != nil {
		if endFor(err) == Unfinished {
			s.progress.Culprit = outcome.Culprit
		}
		return err
	}
	keepEarliest(s.progress.Hits, outcome.Hits)
	if err := s.insert(&plan); err != nil {
		return err
	}
	s.progress.Cursor = plan.end()
	s.progress.Tally.Add(outcome.Tally)
	s.planner.learn(&outcome)
	if outcome.Save {
		return s.saver.save(Unfinished)
	}
	return nil
}

// expand is the part of a round that each rank does by itself.
func (s *search) expand(plan *plan, outcome *summary) error {
	if s.ranks.postponed != nil {
		return s.ranks.postponed
	}
	if err := s.expander.expand(plan, outcome); err != nil {
		return err
	}
	outcome.Save = s.saver != nil && s.saver.due()
	outcome.RankWords = s.planner.roundWords()
	if s.ranks.group != nil {
		return s.inserter.exchange.Prepare(s.expander.tasks.outboxes[:plan.tasks])
	}
	return nil
}

// insert stores a round's successors, each on the rank that owns it.
func (s *search) insert(plan *plan) error {
	if s.ranks.group == nil {
		return s.inserter.insertTasks(plan.tasks)
	}
	messages, err := s.inserter.exchange.Send(s.expander.tasks.outboxes[:plan.tasks])
	if err != nil {
		return err
	}
	s.ranks.postponed = s.inserter.insertMessages(messages, int(plan.units))
	return nil
}

// nextLevel makes a frontier of the states that the last one led to.
func (s *search) nextLevel() error {
	err := s.ranks.postponed
	if err == nil {
		err = s.store.RemoveDuplicates()
	}
	if err == nil {
		s.progress.Marks, err = s.marks.reserve(s.progress.Marks)
	}
	s.spans = s.store.AppendNextLevel(s.spans[:0])
	found := summary{Spans: s.spans}
	if err := s.ranks.agree(&found, err); err != nil {
		return err
	}
	s.frontier.Reset()
	for _, span := range found.Spans {
		s.frontier.Add(span)
	}
	s.store.BeginLevel()
	s.progress.Marks = s.frontier.AppendMarks(s.progress.Marks)
	s.progress.Depth++
	s.progress.Cursor = 0
	if s.progress.Depth == 0 {
		s.progress.Starts = s.frontier.States
	}
	return nil
}

func (s *search) result(end End) *Result {
	s.inserter.finish()
	p := &s.progress
	r := &Result{
		End: end, Hits: make([]*Hit, len(p.Hits)), States: s.ranks.states(), Starts: p.Starts,
		Transitions: p.Tally.Transitions, Depth: max(p.Depth-1, -1), Status: p.Tally.Status, Fired: p.Fired,
		Resumed: s.resumed, Memory: s.budget.Peak(), search: s,
	}
	for i, hit := range p.Hits {
		if hit != nil {
			r.Hits[i] = &Hit{State: hit.State, Depth: hit.Depth}
		}
	}
	return r
}
