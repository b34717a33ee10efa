package gosystem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/system"
)

// A labeller gives one worker's edges their labels.
type labeller struct {
	moves    step.Labeller
	picks    bool
	branches *branchList

	ids step.LabelCache
	key []uint64
	// plain has, for each rule, one more than the label of an edge that it makes
	// alone with nothing to record, or 0 if that is not yet known.
	plain []system.LabelID

	// The edge that is being looked up.
	movers []int
	cut    bool
}

func newLabeller[S comparable](p *program[S], branches *branchList) *labeller {
	l := &labeller{
		moves: step.Labeller{
			Processes: p.info.Processes,
			Fairness:  step.Fairness(p.info.Assumptions.Fairness),
			Daemon:    step.Daemon(p.info.Assumptions.Daemon),
			Messages:  p.view.Messages,
		},
		picks:    p.view.Picks,
		branches: branches,
		plain:    make([]system.LabelID, len(p.rules)),
	}
	l.ids = p.labels.Cache(func([]uint64) system.Label { return l.label(l.movers, l.cut) })
	return l
}

// id returns the id of the label of an edge that some branches make.
func (l *labeller) id(movers []int, cut bool) system.LabelID {
	first := &l.branches.list[movers[0]]
	recorded := l.picks && len(first.forks) > 0 || l.moves.Messages && len(first.sent) > 0
	if len(movers) > 1 || cut || recorded || first.isStart() {
		return l.lookUp(movers, cut)
	}
	if l.plain[first.index] == 0 {
		l.plain[first.index] = l.lookUp(movers, cut) + 1
	}
	return l.plain[first.index] - 1
}

// lookUp makes a key of all that label depends on.
func (l *labeller) lookUp(movers []int, cut bool) system.LabelID {
	key := append(l.key[:0], bit(cut))
	for _, index := range movers {
		b := &l.branches.list[index]
		key = append(key, uint64(b.index))
		if l.picks {
			key = append(key, uint64(len(b.forks)))
			for _, f := range b.forks {
				key = append(appendText(key, f.Name), bit(f.Random), uint64(f.Taken), uint64(f.Weight))
			}
		}
		if l.moves.Messages {
			key = append(key, uint64(len(b.sent)))
			for _, sent := range b.sent {
				key = appendText(key, sent.Kind)
			}
		}
	}
	l.key = key
	l.movers, l.cut = movers, cut
	return l.ids.ID(key)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// appendText appends the length of a text, and then its bytes, eight to a word.
func appendText(key []uint64, text string) []uint64 {
	key = append(key, uint64(len(text)))
	for i := range len(text) {
		if i%8 == 0 {
			key = append(key, 0)
		}
		key[len(key)-1] |= uint64(text[i]) << (i % 8 * 8)
	}
	return key
}

func (l *labeller) label(movers []int, cut bool) system.Label {
	label := system.Label{Cut: cut}
	for _, index := range movers {
		b := &l.branches.list[index]
		move := b.move()
		l.moves.Add(&label, &move, b.rule.Strong)
	}
	if l.picks {
		label.Picks = l.picksOf(movers)
	}
	return label
}

// picksOf lists the forks of an edge. The scheduler picks the movers, and settles all
// their choices before it sees any draw.
func (l *labeller) picksOf(movers []int) []system.Pick {
	var names []string
	var choices, draws []system.Pick
	for _, index := range movers {
		b := &l.branches.list[index]
		names = append(names, b.rule.name)
		for _, f := range b.forks {
			pick := system.Pick{Branch: fmt.Sprintf("%s = %d", f.Name, f.Taken), Random: f.Random, Weight: f.Weight}
			if f.Random {
				draws = append(draws, pick)
			} else {
				choices = append(choices, pick)
			}
		}
	}
	return slices.Concat([]system.Pick{{Branch: strings.Join(names, " + ")}}, choices, draws)
}
