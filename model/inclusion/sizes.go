package inclusion

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/system"
)

// sizes are those of a product's layout.
type sizes struct {
	base []int
	// observerGrowths counts the times that the base was widened for the sake of a mapping. The base's
	// Widener does not know of those, so each makes a search start again.
	observerGrowths int
	monitors        []monitorSizes
}

type monitorSizes struct {
	bits     int // of the number
	abstract []int
}

var errSizes = errors.New("the sizes are not those of this system")

func (p *product) sizes() sizes {
	s := sizes{base: p.base.Info().Sizes, observerGrowths: p.observerGrowths}
	for _, m := range p.monitors {
		each := monitorSizes{bits: int(m.field.width)}
		if m.abstract != nil {
			each.abstract = m.abstract.system.Info().Sizes
		}
		s.monitors = append(s.monitors, each)
	}
	return s
}

// flat returns the sizes as Info has them.
func (s sizes) flat() []int {
	flat := []int{s.observerGrowths}
	for _, m := range s.monitors {
		flat = append(append(flat, m.bits, len(m.abstract)), m.abstract...)
	}
	return append(flat, s.base...)
}

// parse undoes flat.
func (p *product) parse(flat []int) (sizes, error) {
	if len(flat) == 0 {
		return sizes{}, errSizes
	}
	s, flat := sizes{observerGrowths: flat[0]}, flat[1:]
	for range p.monitors {
		valid := len(flat) >= 2 && slices.Contains([]int{0, narrowBits, wideBits}, flat[0])
		if !valid || flat[1] < 0 || flat[1] > len(flat)-2 {
			return sizes{}, errSizes
		}
		s.monitors = append(s.monitors, monitorSizes{flat[0], flat[2:][:flat[1]]})
		flat = flat[2+flat[1]:]
	}
	s.base = flat
	return s, nil
}

// outgrown is system.Outgrown with the sizes that are wanted. They are nil if a step of the base did not fit.
type outgrown struct {
	*system.Outgrown
	sizes []int
}

func (e outgrown) Unwrap() error { return e.Outgrown }

func outgrownOf(err error) *system.Outgrown {
	tooSmall, _ := errors.AsType[*system.Outgrown](err)
	return tooSmall
}

func (p *product) outgrown(what string, wider sizes) error {
	flat := wider.flat()
	return outgrown{&system.Outgrown{What: what, Wider: func() (system.System, error) { return p.Resize(flat) }}, flat}
}

// inBase turns an outgrown layout of the base into one of the product.
func (p *product) inBase(err error) error {
	tooSmall := outgrownOf(err)
	if tooSmall == nil {
		return err
	}
	return outgrown{Outgrown: &system.Outgrown{What: tooSmall.What, Wider: func() (system.System, error) {
		base, err := tooSmall.Wider()
		if err != nil {
			return nil, err
		}
		wider, err := p.on(p.ctx, base, p.sizes())
		if err != nil {
			return nil, err
		}
		return wider, nil
	}}}
}

// inObserver is inBase for the error of a system.Observer.
func (p *product) inObserver(err error) error {
	tooSmall := outgrownOf(err)
	if tooSmall == nil {
		return err
	}
	base, err := tooSmall.Wider()
	if err != nil {
		return err
	}
	wider := p.sizes()
	wider.base = base.Info().Sizes
	wider.observerGrowths++
	return p.outgrown(tooSmall.What, wider)
}

// SizesFor is that of system.Widener.
func (p *program) SizesFor(ctx context.Context, states []uint64) ([]int, error) {
	w, err := p.Worker()
	if err != nil {
		return nil, err
	}
	_, err = w.Expand(ctx, states[:p.words])
	tooSmall, is := errors.AsType[outgrown](err)
	widener, widens := p.Program.(system.Widener)
	switch {
	case !is:
		return nil, errors.Join(err, errors.New("the state does not outgrow its layout"))
	case tooSmall.sizes != nil:
		return tooSmall.sizes, nil
	case !widens:
		return nil, err
	}
	wider := p.sizes()
	wider.base, err = widener.SizesFor(ctx, p.appendBase(nil, states))
	return wider.flat(), err
}

// Widen is that of system.Widener. A search can go on if only the base and the numbers are wider, since
// the sets stay the same.
func (p *program) Widen(ctx context.Context, flat []int) (*system.Widening, error) {
	wanted, err := p.parse(flat)
	if err != nil {
		return nil, err
	}
	sameSets := p.sizes()
	sameSets.base = wanted.base
	for i, m := range wanted.monitors {
		sameSets.monitors[i].bits = m.bits
	}
	widener, widens := p.Program.(system.Widener)
	if !widens || !slices.Equal(sameSets.flat(), flat) {
		return p.startAgain(flat)
	}
	widening, err := widener.Widen(ctx, wanted.base)
	if err != nil {
		return nil, err
	}
	wider, err := p.on(ctx, widening.System, wanted)
	if err != nil {
		widening.Program.Close()
		return nil, err
	}
	return &system.Widening{
		System: wider, Program: wider.wrap(widening.Program, p.view), StartAgain: widening.StartAgain,
		Translator: func() (system.Translator, error) {
			base, err := widening.Translator()
			return &translator{base: base, from: p.product, to: wider}, err
		},
	}, nil
}

func (p *program) startAgain(flat []int) (*system.Widening, error) {
	wider, err := p.Resize(flat)
	if err != nil {
		return nil, err
	}
	opened, err := wider.Open(p.view)
	if err != nil {
		return nil, err
	}
	translator := func() (system.Translator, error) { return nil, errors.New("the search must start again") }
	return &system.Widening{System: wider, Program: opened, Translator: translator, StartAgain: true}, nil
}

// A translator translates the base's part of states, and moves their numbers.
type translator struct {
	base           system.Translator
	from, to       *product
	bases, targets []uint64
}

func (t *translator) Translate(ctx context.Context, states []uint64) ([]uint64, error) {
	from, to := t.from, t.to
	t.bases = from.appendBase(t.bases[:0], states[:min(len(states), mostSources*from.words)])
	bases, err := t.base.Translate(ctx, t.bases)
	if err != nil {
		return nil, err
	}
	count := len(bases) / to.baseWords
	t.targets = slices.Grow(t.targets[:0], count*to.words)[:count*to.words]
	clear(t.targets)
	for i := range count {
		target := t.targets[i*to.words:][:to.words]
		copy(target, bases[i*to.baseWords:][:to.baseWords])
		for j, m := range to.monitors {
			if m.isWhole() {
				continue
			}
			number, err := m.renumbered(from.monitors[j], states[i*from.words:])
			if err != nil {
				return nil, err
			}
			m.field.flip(target, number)
		}
	}
	return t.targets, nil
}
