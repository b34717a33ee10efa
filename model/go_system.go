package model

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/mc/mc/model/system"
)

// A goModel is what a Builder held when System was called.
type goModel[S comparable] struct {
	claims[S]
	about         system.Info // without the layout
	starts, rules []Rule[S]
	anywhere      bool
	stabilizes    bool
	messages      []string // the declared kinds

	shape      *shape
	domains    []domain
	domainBits []byte // for each byte, the bits that its domain uses
	ranged     []bool // for each leaf, whether it has a domain
}

// A goSystem is a goModel with a layout.
type goSystem[S comparable] struct {
	*goModel[S]
	info    system.Info
	packing *packing
}

// System returns the model as declared so far, or all the mistakes in it. It runs
// the model on a sample of its states, to see how much room the fields need, and
// returns the context's error if that ends meanwhile.
func (b *Builder[S]) System(ctx context.Context) (system.System, error) {
	if err := system.CheckPlatform(); err != nil {
		return nil, err
	}
	shape, err := shapeOf(reflect.TypeFor[S]())
	if err != nil {
		return nil, errors.Join(append([]error{err}, b.mistakes...)...)
	}
	m := &goModel[S]{claims: b.claims, about: b.info, anywhere: b.anywhere, shape: shape, domains: slices.Clone(b.domains)}
	m.steps, m.messages = maps.Clone(b.steps), slices.Clone(b.messages)
	for _, start := range b.starts {
		m.starts = append(m.starts, *start)
	}
	if len(m.starts) == 0 {
		m.starts = append(m.starts, *startRule(func(*S, *Turn) {}, system.Position{}))
	}
	for i := range m.starts {
		m.starts[i].name = fmt.Sprintf("start %d", i+1)
	}
	if err := errors.Join(errors.Join(b.mistakes...), m.bindRules(b), m.bindClaims(), m.bindDomains()); err != nil {
		return nil, err
	}
	m.about.Digest = m.digest()
	seen, err := m.sample(ctx)
	if err != nil {
		return nil, err
	}
	if err := m.checkOnly(seen.sent); err != nil {
		return nil, err
	}
	return m.laidOut(shape.widthsFor(seen.bits)), nil
}

// bindRules names the rules and sorts them by process.
func (m *goModel[S]) bindRules(b *Builder[S]) error {
	var mistakes []error
	declared, actions := map[string]bool{}, map[string]int{}
	for _, original := range b.rules {
		rule := *original
		action := rule.mover.Action
		rule.name = action
		if p := rule.mover.Process; p != system.TopLevel {
			rule.name = m.about.Processes[p] + "." + action
			action = b.kinds[p] + "." + action
		}
		if len(rule.args) > 0 {
			var args []string
			for _, arg := range rule.args {
				args = append(args, arg.Name+": "+arg.Value.String())
			}
			rule.name += "(" + strings.Join(args, ", ") + ")"
		}
		if declared[rule.name] || slices.Contains(m.about.Processes, rule.name) {
			mistakes = append(mistakes, mistake(rule.at, "%s is declared twice; rename one, or tell them apart by With", rule.name))
		}
		declared[rule.name] = true
		if rule.strong && rule.mover.Optional {
			mistakes = append(mistakes, mistake(rule.at, "%s cannot be both Optional and Strong", rule.name))
		}
		if _, known := actions[action]; !known {
			actions[action] = len(m.about.Actions)
			m.about.Actions = append(m.about.Actions, system.Action{Name: action, At: rule.at})
		}
		rule.action = actions[action]
		m.rules = append(m.rules, rule)
	}
	// The daemons rely on each process's rules lying together.
	slices.SortStableFunc(m.rules, func(a, b Rule[S]) int { return cmp.Compare(uint(a.mover.Process), uint(b.mover.Process)) })
	return errors.Join(mistakes...)
}

// bindClaims completes the costs, and adds the built-in claim where it applies.
func (m *goModel[S]) bindClaims() error {
	var mistakes []error
	m.about.Properties = slices.Clone(m.about.Properties)
	mayEnd := false
	for i := range m.about.Properties {
		switch claim := &m.about.Properties[i]; claim.Kind {
		case system.CostProperty:
			cost := *claim.Cost
			claim.Cost, claim.Text = &cost, spellCost(&cost, m.about.Atoms)
		case system.Stabilizes:
			m.stabilizes, mayEnd, claim.Within = true, true, m.boundAtoms
			if len(m.domains) == 0 {
				mistakes = append(mistakes, mistake(claim.At, "%s needs a Domain for each field that actions change", claim.Name))
			}
		case system.FinalStates:
			mayEnd = true
		case system.Temporal:
			mayEnd = mayEnd || claim.Formula.Contains(func(f *system.Formula) bool { return f.Op == system.Terminates })
		}
	}
	if !mayEnd {
		m.about.Properties = append(m.about.Properties, system.Property{Name: "deadlock", Kind: system.NoDeadlock, Atom: system.NoAtom})
	}
	if m.anywhere && len(m.domains) == 0 {
		mistakes = append(mistakes, errors.New("StartAnywhere needs a field with a Domain"))
	}
	return errors.Join(mistakes...)
}

// digest stands in for the model's text with the program that holds its code.
func (m *goModel[S]) digest() string {
	text := fmt.Sprint(programDigest(), m.about.Name, m.about.Params, m.about.Assumptions, m.about.Atoms, reflect.TypeFor[S]())
	names := []string{text}
	for _, rule := range m.rules {
		names = append(names, rule.name)
	}
	for _, claim := range m.about.Properties {
		names = append(names, claim.Name, claim.Text)
	}
	return fmt.Sprintf("%016x", xxhash.Sum64String(strings.Join(names, "\n")))
}

// programDigest equals no other if the program cannot be read.
var programDigest = sync.OnceValue(func() string {
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	hash := xxhash.New()
	_, err = io.Copy(hash, file)
	if errors.Join(err, file.Close()) != nil {
		return rand.Text()
	}
	return fmt.Sprint(hash.Sum64())
})

func (m *goModel[S]) laidOut(widths []int) *goSystem[S] {
	s := &goSystem[S]{goModel: m, info: m.about, packing: newPacking(m.shape, widths)}
	s.info.StateBytes, s.info.Sizes = max(1, (s.packing.bits+7)/8), widths
	m.watch(s.packing)
	return s
}

func (s *goSystem[S]) Info() *system.Info { return &s.info }

func (s *goSystem[S]) Resize(sizes []int) (system.System, error) {
	if err := s.shape.checkWidths(sizes, s.domainBits); err != nil {
		return nil, err
	}
	return s.laidOut(slices.Clone(sizes)), nil
}

func (s *goSystem[S]) outgrownBy(state []byte) error {
	widths, what := s.packing.widened(state)
	return &system.Outgrown{What: what, Wider: func() (system.System, error) { return s.laidOut(widths), nil }}
}
