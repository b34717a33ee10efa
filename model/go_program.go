package model

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A goProgram is a goSystem with a view, and the labels met so far.
type goProgram[S comparable] struct {
	*goSystem[S]
	view       View
	everywhere []AtomID // the atoms to evaluate in every state
	atEnd      []AtomID // and in final states
	stepClaims []int

	mutex    sync.Mutex
	labels   []Label
	labelIDs map[string]LabelID
	runners  []*runner
}

func (s *goSystem[S]) Open(view View) (Program, error) { return s.open(view) }

func (s *goSystem[S]) open(view View) (*goProgram[S], error) {
	view.Labels = view.Labels || view.Mail || view.Picks
	view.Loops = view.Loops || view.Labels
	p := &goProgram[S]{goSystem: s, view: view, labelIDs: map[string]LabelID{}}
	need := func(atom AtomID) {
		if atom != NoAtom && !slices.Contains(p.everywhere, atom) {
			p.everywhere = append(p.everywhere, atom)
		}
	}
	for _, index := range view.Claims {
		if index < 0 || index >= len(s.info.Claims) {
			return nil, fmt.Errorf("%s has no claim %d", s.info.Name, index)
		}
		switch claim := s.info.Claims[index]; claim.Kind {
		case FinalStates:
			p.atEnd = append(p.atEnd, claim.Atom)
		case StepInvariant:
			p.stepClaims = append(p.stepClaims, index)
		case CostClaim:
			need(claim.Cost.From)
			need(claim.Cost.Until)
		case Temporal:
			claim.Formula.contains(func(f *Formula) bool {
				if f.Op == Holds {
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

func (p *goProgram[S]) Worker() (Worker, error) {
	w := p.worker(p)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.runners = append(p.runners, &w.runner)
	return w, nil
}

func (p *goProgram[S]) Reductions() Reductions { return Reductions{} }

func (p *goProgram[S]) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, r := range p.runners {
		r.close()
	}
}

func (p *goProgram[S]) Labels() []Label {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clip(p.labels)
}

// labelID finds the label of an edge, without a lock once the worker has met it.
func (w *goWorker[S]) labelID(movers []int, cut bool) LabelID {
	key := append(w.key[:0], byte(BoolValue(cut).Int))
	plain := len(movers) == 1 && !cut
	for _, index := range movers {
		b := &w.branches[index]
		key = binary.AppendVarint(key, int64(b.index))
		if w.view.Picks {
			key = binary.AppendUvarint(key, uint64(len(b.forks)))
			for _, f := range b.forks {
				key = binary.AppendVarint(append(append(key, f.name...), 0, byte(BoolValue(f.random).Int)), int64(f.taken))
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

func (p *goProgram[S]) intern(key string, label Label) LabelID {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	id, known := p.labelIDs[key]
	if !known {
		id = LabelID(len(p.labels))
		p.labels, p.labelIDs[key] = append(p.labels, label), id
	}
	return id
}

func (w *goWorker[S]) label(movers []int, cut bool) Label {
	label := Label{Cut: cut}
	var names []string
	var choices, draws []Pick
	for _, index := range movers {
		b := &w.branches[index]
		rule := w.ruleOf(b)
		if b.index >= 0 {
			label.Movers = append(label.Movers, rule.mover)
		}
		label.Enables = append(label.Enables, rule.enables...)
		if !cut {
			label.Takes = append(label.Takes, rule.takes...)
		}
		if w.view.Mail {
			for _, s := range b.sends {
				label.Sent = append(label.Sent, s.kind)
			}
		}
		names = append(names, rule.name)
		for _, f := range b.forks {
			if pick := (Pick{Branch: fmt.Sprintf("%s = %d", f.name, f.taken), Random: f.random}); f.random {
				draws = append(draws, pick)
			} else {
				choices = append(choices, pick)
			}
		}
	}
	if w.view.Picks {
		// The scheduler settles every mover's choices before it sees any draw.
		label.Picks = slices.Concat([]Pick{{Branch: strings.Join(names, " + ")}}, choices, draws)
	}
	return label
}
