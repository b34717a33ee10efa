package gosystem

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A program is a system with a view, and the labels met so far.
type program[S comparable] struct {
	*goSystem[S]
	view           system.View
	everywhere     []system.AtomID // the atoms to evaluate in every state
	atEnd          []system.AtomID // and in final states
	stepProperties []int           // the step invariants to judge
	observesCalls  bool

	labels step.LabelTable

	mutex   sync.Mutex
	runners []*usercode.Runner // of the workers
}

func (s *goSystem[S]) Open(view system.View) (system.Program, error) { return s.open(view) }

func (s *goSystem[S]) open(view system.View) (*program[S], error) {
	p := &program[S]{goSystem: s, view: view.Completed()}
	for _, index := range view.Properties {
		if index < 0 || index >= len(s.info.Properties) {
			return nil, fmt.Errorf("%s has no property %d", s.info.Name, index)
		}
		switch property := s.info.Properties[index]; property.Kind {
		case system.FinalStates:
			p.atEnd = append(p.atEnd, property.Atom)
		case system.StepInvariant:
			p.stepProperties = append(p.stepProperties, index)
		case system.Linearizable:
			p.observesCalls = true
		case system.CostProperty, system.Probability:
			for _, atom := range property.Cost.Atoms() {
				p.need(atom)
			}
		default:
			if property.Formula != nil {
				p.needAtomsOf(property.Formula)
			}
			p.need(property.Atom)
			for _, bound := range property.Within {
				p.need(bound)
			}
		}
	}
	return p, nil
}

func (p *program[S]) need(atom system.AtomID) {
	if atom != system.NoAtom && !slices.Contains(p.everywhere, atom) {
		p.everywhere = append(p.everywhere, atom)
	}
}

func (p *program[S]) needAtomsOf(f *system.Formula) {
	if f.Op == system.Holds {
		p.need(f.Atom)
	}
	for _, arg := range f.Args {
		p.needAtomsOf(arg)
	}
}

func (p *program[S]) Worker() (system.Worker, error) {
	w := newWorker(p)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.runners = append(p.runners, &w.runner)
	if p.view.Sample {
		return newStepSampler(w), nil
	}
	return w, nil
}

func (p *program[S]) Reductions() system.Reductions { return system.Reductions{} }

func (p *program[S]) Labels() []system.Label { return p.labels.Labels() }

func (p *program[S]) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, r := range p.runners {
		r.Close()
	}
}
