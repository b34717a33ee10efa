package explorer

import (
	"math"
	"math/bits"

	"github.com/mc/mc/explorer/internal/cluster"
	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/internal/store"
)

// These sizes keep a round within the caches, yet long enough that waiting for all threads at its end costs little.
const (
	taskBytes   = 512 << 10 // of successors
	filterBytes = 256 << 10 // of the recent states that a task remembers
	// A lookup in a compact store is slower, so it pays to remember more states than the cache holds.
	compactFilterBytes = 4 << 20
	// With fewer words of successors than this, one thread does the whole round.
	leastParallelWords = 1024
	// A task may make this many times taskBytes before its round is redone in smaller parts.
	overrunFactor = 8
)

// A plan divides a range of the frontier into the tasks of a round. The range is counted in units, which are single
// cells, or whole rows in a cluster.
type plan struct {
	cursor           int64 // the first cell, which after resuming may lie within the first unit
	firstUnit, units int64
	unitCells        int64
	byRows           bool

	tasks     int
	partition store.Partition
	wordLimit int // a task with more words of successors fails with errRoundTooLarge
	filter    filter
}

// A filter is how many recent states a task remembers, once it has made enough edges to be worth that.
type filter struct {
	slots      int
	leastEdges int64
}

// boundary returns the first cell of a task, which is also the end of the one before.
func (p *plan) boundary(task int) int64 {
	return max(p.cursor, (p.firstUnit+p.units*int64(task)/int64(p.tasks))*p.unitCells)
}

func (p *plan) end() int64 { return (p.firstUnit + p.units) * p.unitCells }

// A planner chooses the size of each round, from the memory limit and from how many successors states have had.
// Its choices affect only speed and memory.
type planner struct {
	store       *store.Store
	group       *cluster.Group
	threads     int
	memoryLimit int64

	taskWords int
	fanOut    float64 // the words of successors that a state is expected to add
	rankWords int     // the least roundWords of all ranks, so that all choose the same rows
}

func newPlanner(states *store.Store, group *cluster.Group, threads int, memoryLimit int64) *planner {
	share := memoryLimit / 64 / int64(threads)
	return &planner{
		store: states, group: group, threads: threads, memoryLimit: memoryLimit,
		taskWords: int(min(taskBytes, share)/8) + 1, fanOut: float64(4 * states.Words),
	}
}

// filter returns how a task should drop repeated successors.
func (p *planner) filter() filter {
	share := p.memoryLimit / 64 / int64(p.threads)
	// slots is the largest power of two of states that fits in so many bytes, and at least 2.
	slots := func(bytes int64) int { return 1 << bits.Len64(uint64(bytes)/uint64(16*p.store.Words)|1) }
	usual := slots(min(filterBytes, share))
	if p.store.Compact() {
		return filter{slots: slots(min(compactFilterBytes, 2*share)), leastEdges: int64(usual)}
	}
	return filter{slots: usual, leastEdges: int64(usual)}
}

// next plans the round that begins at a cell.
func (p *planner) next(frontier *level.Level, cursor int64) plan {
	if p.group != nil {
		return p.nextRows(frontier, cursor)
	}
	left := frontier.Cells() - cursor
	wordsPerCell := p.fanOut * float64(frontier.States) / float64(frontier.Cells())
	tasks := int64(min(float64(p.threads), float64(left), 1+float64(left)*wordsPerCell/leastParallelWords))
	words := p.roundWords() / p.threads
	cells := min(left, tasks*int64(max(1, float64(words)/wordsPerCell)))
	return plan{
		cursor: cursor, firstUnit: cursor, units: cells, unitCells: 1, tasks: int(tasks),
		partition: p.partition(int(wordsPerCell*float64(cells)), int(tasks)),
		wordLimit: p.wordLimit(words, cells > tasks), filter: p.filter(),
	}
}

// nextRows is next for a cluster.
func (p *planner) nextRows(frontier *level.Level, cursor int64) plan {
	first := cursor / frontier.Width()
	wordsPerRow := p.fanOut * float64(frontier.States) / float64(frontier.Rows) / float64(p.group.Size())
	rows := min(frontier.Rows-first, int64(max(1, float64(p.rankWords)/wordsPerRow)))
	tasks := int(min(int64(p.threads), rows))
	return plan{
		cursor: cursor, firstUnit: first, units: rows, unitCells: frontier.Width(), byRows: true, tasks: tasks,
		partition: p.partition(int(wordsPerRow*float64(rows)), tasks),
		wordLimit: p.wordLimit(p.rankWords, rows > 1), filter: p.filter(),
	}
}

// wordLimit is the size at which a task that was planned for words gives up. There is none for a round that cannot be
// made smaller.
func (p *planner) wordLimit(words int, canShrink bool) int {
	if !canShrink {
		return math.MaxInt
	}
	return max(p.taskWords*overrunFactor, words+words/2)
}

// roundWords is how many words of successors a round should make. While the index is small, that is what fits in the
// cache. Once it is large, a round grows with it, so that a shard's many new states share their cache misses.
func (p *planner) roundWords() int {
	bytes := min(int64(p.store.IndexBytes())/4, p.memoryLimit/24)
	if p.group != nil {
		bytes /= 2 // they are copied when they are sent
	}
	return max(p.taskWords*p.threads, int(bytes/8))
}

// partition suits a round of so many tasks, with about so many words of successors in all.
func (p *planner) partition(words, tasks int) store.Partition {
	const listStates, mostChunkBytes = 2048, 8 << 10
	stateWords := p.store.Words
	lists := words / (listStates * stateWords)
	if p.store.Compact() {
		lists = 0 // a compact store has no table for each shard, and gains if like states stay together
	}
	if p.group != nil {
		lists = level.ShardCount
	} else if words >= leastParallelWords {
		lists = max(lists, 2*p.threads-2)
	}
	listBits := min(bits.Len(uint(max(lists, 1)-1)), 8)
	chunkWords := min(words/tasks>>listBits/4, mostChunkBytes/8)
	chunkWords = max(chunkWords, min(p.taskWords>>listBits/16, 64))
	// An odd number of states keeps the chunks from meeting in the same sets of the cache.
	chunkStates := chunkWords/stateWords | 1
	return store.NewPartition(listBits, chunkStates*stateWords)
}

// learn adjusts the next round to the outcome of the last.
func (p *planner) learn(outcome *summary) {
	p.rankWords = outcome.RankWords
	if sources := outcome.Tally.Sources; sources > 0 {
		p.fanOut = max(float64(outcome.Words)/float64(sources), float64(p.store.Words), p.fanOut/2)
	}
}

// shrink makes the next round smaller, after errRoundTooLarge.
func (p *planner) shrink() { p.fanOut *= overrunFactor }
