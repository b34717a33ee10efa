package inclusion

import (
	"slices"
	"sync"

	"github.com/mc/mc/model/system"
)

// A program is the product, prepared for one view. The embedded Program is the base's.
type program struct {
	system.Program
	*product
	view system.View
	// renamings and renamesLate are as in system.LateRenamer.
	renamings   []system.Renaming
	renamesLate bool

	mutex     sync.Mutex
	observers []system.Observer // of the workers
}

func (p *product) Open(view system.View) (system.Program, error) {
	view.Properties = slices.Concat(view.Properties, p.properties)
	slices.Sort(view.Properties)
	view.Properties = slices.Compact(view.Properties)
	// Under a whole mapping the order of two moves leaves no trace in the state, so each must only be checked.
	// Two invocations, or two responses, lead to the same set in either order.
	hasMapping := func(m *monitor) bool { return m.Mapping != nil }
	view.MarkAsleep = !p.hasNumbers || !slices.ContainsFunc(p.monitors, hasMapping)
	base, err := p.base.Open(view)
	if err != nil {
		return nil, p.inBase(err)
	}
	return p.wrap(base, view), nil
}

func (p *product) wrap(base system.Program, view system.View) *program {
	wrapped := &program{Program: base, product: p, view: view}
	if renamer, ok := base.(system.LateRenamer); ok {
		wrapped.renamings, wrapped.renamesLate = renamer.Renamings()
	}
	return wrapped
}

func (p *program) Worker() (system.Worker, error) {
	base, err := p.Program.Worker()
	if err != nil {
		return nil, err
	}
	w := &worker{Worker: base, program: p, least: map[uint64]leastSet{}}
	for _, m := range p.monitors {
		f := &follower{monitor: m}
		if m.isWhole() {
			if pieces := piecesOf(m.Mapping.Reads); pieces != nil {
				f.screen = &screen{pieces: pieces}
			}
		}
		if m.Mapping != nil {
			f.observer, err = m.Mapping.Observer()
			if err != nil {
				return nil, err
			}
			p.mutex.Lock()
			p.observers = append(p.observers, f.observer)
			p.mutex.Unlock()
		}
		w.followers = append(w.followers, f)
	}
	return w, nil
}

func (p *program) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, observer := range p.observers {
		observer.Close()
	}
	p.observers = nil
	p.Program.Close()
}

// Sleeps is what system.Sleeps calls.
func (p *program) Sleeps() bool { return system.Sleeps(p.Program) }

// Asymmetry is what system.AsymmetryOf calls.
func (p *program) Asymmetry() *system.Asymmetry { return system.AsymmetryOf(p.Program) }

// LeftOut is what system.LeftOutOf calls.
func (p *program) LeftOut() []string { return system.LeftOutOf(p.Program) }
