package reduce

import (
	"math"
	"math/bits"
	"slices"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/layout"
)

const (
	// mostClasses is the number of bits in a system.Arrivals.
	mostClasses = 32
	// mostCompared is the most classes that are compared in pairs. Past it, neighbours are joined first.
	mostCompared = 96
	// If only one in fewPairs of the pairs of moves commutes, too few moves sleep to pay for their code.
	fewPairs = 10
	// mostWork bounds the moves times the words of a state, with which the time to compare the moves grows.
	mostWork = 1 << 16
)

// A branch is the runs of a move that enter one of its conditional writes, or those that enter none.
// Many a handler ignores most messages, and those runs commute with far more than the others.
type branch struct {
	*touches
	class int // or -1 if its runs commute with nothing
}

// A sleepingMove is a move with its branches. It has only the first if it has no conditional write.
type sleepingMove struct {
	Move
	plain, entering *branch
	enters          *core.Expr
}

// AddArrivals ends each move with an Arrive statement, if enough of them commute, and reports whether it has.
// The units are the top-level statements that hold the moves. See system.Sleeper for the argument. It needs
// the edges to be final as the moves make them: not amended, and not renamed. Observed is as in Pass.
// MarkAsleep is as in system.View, and callsIn gives the calls of a move.
func AddArrivals(
	b *core.Builder, y *layout.Layout, units []*core.Stmt, moves []Move, uses map[*core.Stmt]LinkUse,
	observed bitset.Set, markAsleep bool, callsIn func(*core.Stmt) Observations,
) bool {
	if len(moves)*y.TargetWords > mostWork {
		return false
	}
	byStmt := map[*core.Stmt]Move{}
	for _, m := range moves {
		byStmt[m.Stmt] = m
	}
	var list []sleepingMove
	var plain, entering []*branch
	for _, unit := range units {
		eachAttempt([]*core.Stmt{unit}, nil, func(attempt *core.Stmt, around []*core.Stmt) {
			move, isMove := byStmt[attempt]
			if !isMove || attempt.AlwaysDropped() {
				return
			}
			b.NarrowStores(attempt, y.LinksAt)
			m := splitMove(b, surveyor{layout: y, move: move, linkUses: uses}, around)
			list = append(list, m)
			plain = append(plain, m.plain)
			if m.entering != m.plain {
				entering = append(entering, m.entering)
			}
		})
	}
	branches := lowestFirst(y, slices.Concat(plain, entering))
	isObserved := func(br *branch) bool {
		return br.writes.Overlaps(observed) || br.adds.Overlaps(observed) || br.takes.Overlaps(observed)
	}
	most := mostClasses
	if markAsleep {
		most-- // for system.Asleep
	}
	for _, br := range branches {
		if !markAsleep && isObserved(br) {
			br.observed = anyObservation
		}
	}
	for _, m := range list {
		calls := callsIn(m.Stmt)
		m.plain.observed |= calls
		m.entering.observed |= calls
	}
	classes := classify(y, branches, most)
	commuting := 0
	for _, br := range branches {
		commuting += bits.OnesCount64(uint64(br.commuting(classes, ifQueued)))
	}
	if commuting <= len(branches)*len(classes)/fewPairs {
		return false
	}
	for _, m := range list {
		arrive := m.arrive(b, classes)
		if markAsleep && (isObserved(m.entering) || m.entering.observed != 0) {
			arrive.N = core.MarksSleep
		}
		m.Stmt.Body = append(m.Stmt.Body, arrive)
	}
	return true
}

// lowestFirst orders branches for their classes. The edges of the highest class into a state never sleep. So a branch
// that may empty a link, as a crash does, goes low: it leads from many states to one.
func lowestFirst(y *layout.Layout, branches []*branch) []*branch {
	links := bitset.New(64 * y.TargetWords)
	for _, k := range y.Links {
		k.AddTo(links)
	}
	var low, high []*branch
	for _, br := range branches {
		if br.writes.Overlaps(links) {
			low = append(low, br)
		} else {
			high = append(high, br)
		}
	}
	return append(low, high...)
}

// splitMove surveys the branches of a move.
func splitMove(b *core.Builder, v surveyor, around []*core.Stmt) sleepingMove {
	m := sleepingMove{Move: v.move, enters: core.False}
	survey := func(body []*core.Stmt) *branch {
		v.touches, v.seen = newTouches(v.layout), map[*core.Expr]bool{}
		for _, s := range around {
			v.stmt(s)
		}
		v.block(body, false)
		// All that a receiver reads of its link is the message that it takes.
		remove(v.reads, v.takes)
		return &branch{touches: v.touches, class: -1}
	}
	plain := slices.Clone(m.Stmt.Body)
	for i, s := range plain {
		if _, usesLink := v.linkUses[s]; s.Op == core.If && !usesLink && writesTarget(s.Body) {
			m.enters = b.Or(m.enters, s.X)
			plain[i] = &core.Stmt{Op: core.If, X: s.X, Else: s.Else}
		}
	}
	m.plain = survey(plain)
	m.entering = m.plain
	if m.enters != core.False {
		m.entering = survey(m.Stmt.Body)
	}
	return m
}

func writesTarget(block []*core.Stmt) (writes bool) {
	core.Walk(block, func(s *core.Stmt) { writes = writes || s.Op == core.Store && s.Region == core.Target })
	return writes
}

// commuting returns the other classes that the branch commutes with, at least as surely as given.
func (br *branch) commuting(classes []*touches, least commutation) (set int64) {
	for i, class := range classes {
		if br.class >= 0 && i != br.class && br.commutes(class) >= least {
			set |= 1 << i
		}
	}
	return set
}

func (m sleepingMove) arrive(b *core.Builder, classes []*touches) *core.Stmt {
	either := func(of func(*branch) int64) *core.Expr {
		return b.Select(m.enters, b.Const(of(m.entering)), b.Const(of(m.plain)))
	}
	kept := either(func(br *branch) int64 { return br.commuting(classes, always) })
	if k := m.From; k != nil && k.Width > k.Slot.Width {
		queued := b.Any(b.Source(k.Offset+k.Slot.Width, k.Slot.Width))
		kept = b.Select(queued, either(func(br *branch) int64 { return br.commuting(classes, ifQueued) }), kept)
	}
	own := either(func(br *branch) int64 { return 1 << (br.class + 1) >> 1 })
	return &core.Stmt{Op: core.Arrive, X: kept, Args: []*core.Expr{own}}
}

// A group is some branches that will share a class.
type group struct {
	*touches
	members []*branch
	// followers holds the branches that commute with all the members.
	followers bitset.Set
}

// classify gives the branches their classes, and returns what each class touches. Any division is sound. This one
// joins the groups that lose the fewest commuting pairs by it.
func classify(y *layout.Layout, branches []*branch, most int) []*touches {
	var groups []*group
	for members := range slices.Chunk(branches, len(branches)/mostCompared+1) {
		g := &group{touches: newTouches(y), followers: bitset.New(len(branches))}
		for _, br := range members {
			if !br.opaque {
				g.add(br.touches)
				g.members = append(g.members, br)
			}
		}
		for i, br := range branches {
			if br.commutes(g.touches) != never {
				g.followers.Add(uint32(i))
			}
		}
		if len(g.members) > 0 {
			groups = append(groups, g)
		}
	}
	for len(groups) > most {
		i, j := closestPair(groups)
		groups[i].add(groups[j].touches)
		groups[i].members = append(groups[i].members, groups[j].members...)
		groups[i].followers.Intersect(groups[j].followers)
		groups = slices.Delete(groups, j, j+1)
	}
	classes := make([]*touches, len(groups))
	for i, g := range groups {
		classes[i] = g.touches
		for _, br := range g.members {
			br.class = i
		}
	}
	return classes
}

func closestPair(groups []*group) (first, second int) {
	least := math.MaxInt
	for j, h := range groups {
		for i, g := range groups[:j] {
			loss := 0
			for k, word := range g.followers {
				loss += len(g.members) * bits.OnesCount64(word&^h.followers[k])
				loss += len(h.members) * bits.OnesCount64(h.followers[k]&^word)
			}
			if loss < least {
				least, first, second = loss, i, j
			}
		}
	}
	return first, second
}
