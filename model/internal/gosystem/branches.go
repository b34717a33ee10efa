package gosystem

import (
	"slices"

	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A branch is one outcome of one rule: a run of its effect, or a guard that failed.
type branch struct {
	rule    *RuleInfo
	index   int // into the model's rules, or a startIndex
	target  int // into branchList.targets
	forks   []usercode.Fork
	sent    []usercode.Message
	calls   []uint64        // packed
	problem *system.Problem // if it is set, there is no target
}

// startIndex is the index of the branches of start function i. It is negative.
func startIndex(i int) int { return ^i }

func (b *branch) isStart() bool { return b.index < 0 }

// move describes the branch for labels and traces.
func (b *branch) move() system.Move {
	move := system.Move{Mover: b.rule.Mover, At: b.rule.At, Args: b.rule.Args}
	for _, f := range b.forks {
		chosen := system.Binding{Name: f.Name, Value: system.IntValue(int64(f.Taken))}
		move.Choices = append(move.Choices, system.Choice{Binding: chosen, Random: f.Random})
	}
	for _, sent := range b.sent {
		message := system.Value{Kind: system.Record, Name: sent.Kind}
		move.Sent = append(move.Sent, system.Envelope{From: move.Process, To: sent.To, Message: message})
	}
	return move
}

// A branchList holds the branches of one state, or some of the start, in order of rule.
type branchList struct {
	words int // of a target
	list  []branch

	// What the branches point into.
	targets []uint64
	forks   []usercode.Fork
	sent    []usercode.Message
	calls   []uint64
}

func (l *branchList) clear() {
	l.list = l.list[:0]
	l.targets = l.targets[:0]
	l.forks = l.forks[:0]
	l.sent = l.sent[:0]
	l.calls = l.calls[:0]
}

func (l *branchList) target(b *branch) system.State { return l.targets[b.target:][:l.words] }

// add records the run of an effect that has just ended, whose target begins at that offset.
func (l *branchList) add(rule *RuleInfo, index, target int, turn *usercode.Turn, problem *system.Problem) {
	l.list = append(l.list, branch{rule: rule, index: index, target: target, problem: problem})
	b := &l.list[len(l.list)-1]
	if forks := turn.Forks(); len(forks) > 0 {
		l.forks = append(l.forks, forks...)
		b.forks = l.forks[len(l.forks)-len(forks):]
	}
	if sent := turn.Sent(); len(sent) > 0 {
		l.sent = append(l.sent, sent...)
		b.sent = l.sent[len(l.sent)-len(sent):]
	}
}

func (l *branchList) bytes() int64 {
	return bytesOf(l.list) + bytesOf(l.targets) + bytesOf(l.forks) + bytesOf(l.sent) + bytesOf(l.calls)
}

// firstDifference returns the first rule whose branches differ in two lists, or nil if none does.
func (l *branchList) firstDifference(other *branchList) *RuleInfo {
	for i := range max(len(l.list), len(other.list)) {
		switch {
		case i == len(l.list):
			return other.list[i].rule
		case i == len(other.list):
			return l.list[i].rule
		}
		a, b := &l.list[i], &other.list[i]
		switch {
		case b.index < a.index:
			return b.rule
		case a.index < b.index, !slices.Equal(a.sent, b.sent), (a.problem == nil) != (b.problem == nil):
			return a.rule
		case !slices.Equal(a.calls, b.calls), a.problem == nil && !slices.Equal(l.target(a), other.target(b)):
			return a.rule
		}
	}
	return nil
}
