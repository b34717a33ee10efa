package model

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/system"
)

// A goProgram is a goSystem with a view, and the labels met so far.
type goProgram[S comparable] struct {
	*goSystem[S]
	view       system.View
	everywhere []system.AtomID // the atoms to evaluate in every state
	atEnd      []system.AtomID // and in final states
	stepClaims []int

	mutex    sync.Mutex
	labels   []system.Label
	labelIDs map[string]system.LabelID
	runners  []*runner
}

func (s *goSystem[S]) Open(view system.View) (system.Program, error) { return s.open(view) }

func (s *goSystem[S]) open(view system.View) (*goProgram[S], error) {
	view = view.Completed()
	p := &goProgram[S]{goSystem: s, view: view, labelIDs: map[string]system.LabelID{}}
	need := func(atom system.AtomID) {
		if atom != system.NoAtom && !slices.Contains(p.everywhere, atom) {
			p.everywhere = append(p.everywhere, atom)
		}
	}
	for _, index := range view.Properties {
		if index < 0 || index >= len(s.info.Properties) {
			return nil, fmt.Errorf("%s has no claim %d", s.info.Name, index)
		}
		switch claim := s.info.Properties[index]; claim.Kind {
		case system.FinalStates:
			p.atEnd = append(p.atEnd, claim.Atom)
		case system.StepInvariant:
			p.stepClaims = append(p.stepClaims, index)
		case system.CostProperty:
			need(claim.Cost.From)
			need(claim.Cost.Until)
		case system.Temporal:
			claim.Formula.Contains(func(f *system.Formula) bool {
				if f.Op == system.Holds {
					need(f.Atom)
				}
				return false
			})
		default:
			need(claim.Atom)
			for _, bound := range claim.Within {
				need(bound)
			}
		}
	}
	return p, nil
}

func (p *goProgram[S]) Worker() (system.Worker, error) {
	w := p.worker(p)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.runners = append(p.runners, &w.runner)
	return w, nil
}

func (p *goProgram[S]) Reductions() system.Reductions { return system.Reductions{} }

func (p *goProgram[S]) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, r := range p.runners {
		r.close()
	}
}

func (p *goProgram[S]) Labels() []system.Label {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clip(p.labels)
}

// labelID finds the label of an edge, without a lock once the worker has met it.
func (w *goWorker[S]) labelID(movers []int, cut bool) system.LabelID {
	key := append(w.key[:0], byte(system.BoolValue(cut).Int))
	plain := len(movers) == 1 && !cut
	for _, index := range movers {
		b := &w.branches[index]
		key = binary.AppendVarint(key, int64(b.index))
		if w.view.Picks {
			key = binary.AppendUvarint(key, uint64(len(b.forks)))
			for _, f := range b.forks {
				key = binary.AppendVarint(append(append(key, f.name...), 0, byte(system.BoolValue(f.random).Int)), int64(f.taken))
				plain = false
			}
		}
		if w.view.Mail {
			key = binary.AppendUvarint(key, uint64(len(b.sends)))
			for _, s := range b.sends {
				key = append(append(key, s.kind...), 0)
				plain = false
			}
		}
	}
	w.key = key
	first := &w.branches[movers[0]]
	if plain = plain && first.index >= 0; plain && w.plainLabels[first.index] != 0 {
		return w.plainLabels[first.index] - 1
	}
	id, known := w.knownLabels[string(key)]
	if !known {
		id = w.intern(string(key), w.label(movers, cut))
		w.knownLabels[string(key)] = id
	}
	if plain {
		w.plainLabels[first.index] = id + 1
	}
	return id
}

func (p *goProgram[S]) intern(key string, label system.Label) system.LabelID {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	id, known := p.labelIDs[key]
	if !known {
		id = system.LabelID(len(p.labels))
		p.labels, p.labelIDs[key] = append(p.labels, label), id
	}
	return id
}

func (w *goWorker[S]) label(movers []int, cut bool) system.Label {
	label := system.Label{Cut: cut}
	labeller := step.Labeller{
		Processes: w.info.Processes,
		Fairness:  step.Fairness(w.info.Assumptions.Fairness),
		Messages:  w.view.Mail,
	}
	var names []string
	var choices, draws []system.Pick
	for _, index := range movers {
		b := &w.branches[index]
		rule := w.ruleOf(b)
		move := w.move(b)
		labeller.Add(&label, &move, rule.strong)
		names = append(names, rule.name)
		for _, f := range b.forks {
			if pick := (system.Pick{Branch: fmt.Sprintf("%s = %d", f.name, f.taken), Random: f.random}); f.random {
				draws = append(draws, pick)
			} else {
				choices = append(choices, pick)
			}
		}
	}
	if w.view.Picks {
		// The scheduler settles every mover's choices before it sees any draw.
		label.Picks = slices.Concat([]system.Pick{{Branch: strings.Join(names, " + ")}}, choices, draws)
	}
	return label
}

func (w *goWorker[S]) move(b *branch) system.Move {
	rule := w.ruleOf(b)
	move := system.Move{Mover: rule.mover, At: rule.at, Args: rule.args}
	for _, f := range b.forks {
		move.Choices = append(move.Choices, system.Choice{Binding: system.Binding{Name: f.name, Value: system.IntValue(int64(f.taken))}, Random: f.random})
	}
	for _, s := range b.sends {
		move.Sent = append(move.Sent, system.Envelope{From: move.Process, To: s.to, Message: system.Value{Kind: system.Record, Name: s.kind}})
	}
	return move
}
