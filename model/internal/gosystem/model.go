package gosystem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A model is a checked copy of some Declarations, which later ones do not change.
type model[S comparable] struct {
	info     system.Info // without the layout
	messages []string

	starts, rules []Rule[S]
	startAnywhere bool

	atoms          []func(*S) bool
	stepInvariants map[int]func(before, after *S) bool
	bounds         []system.AtomID
	stabilizes     bool

	mappings   map[int]*mapping[S]   // by property
	objects    map[int]AnyObject     // by property
	operations []*usercode.Operation // of all the objects

	state   *packing.Struct
	domains *packing.Domains
}

// New returns the system that is declared. If there are mistakes, or it finds some,
// it returns them all. It runs the model on a sample of its states, to size the fields.
func New[S comparable](ctx context.Context, declared *Declarations[S], mistakes error) (system.System, error) {
	if err := system.CheckPlatform(); err != nil {
		return nil, err
	}
	state, err := packing.Describe(reflect.TypeFor[S]())
	if err != nil {
		return nil, errors.Join(err, mistakes)
	}
	m := &model[S]{
		info:           declared.Info,
		messages:       slices.Clone(declared.Messages),
		startAnywhere:  declared.StartAnywhere,
		atoms:          declared.Atoms,
		stepInvariants: maps.Clone(declared.StepInvariants),
		bounds:         declared.Bounds,
		state:          state,
	}
	m.bindStarts(declared)
	badRules := m.bindRules(declared)
	badProperties := m.bindProperties(declared)
	badInclusions := errors.Join(m.bindRefinements(ctx, declared), m.bindObjects(declared))
	m.domains, err = packing.NewDomains(state, declared.Domains, m.stabilizes)
	if err := errors.Join(mistakes, badRules, badProperties, badInclusions, err); err != nil {
		return nil, err
	}
	m.info.Digest = m.digest()
	seen, err := m.sample(ctx)
	if err != nil {
		return nil, err
	}
	if err := m.checkOnly(seen.sent); err != nil {
		return nil, err
	}
	return m.laidOut(state.WidthsFor(seen.bits)), nil
}

func (m *model[S]) bindStarts(declared *Declarations[S]) {
	m.starts = slices.Clone(declared.Starts)
	if len(m.starts) == 0 {
		m.starts = append(m.starts, Start(func(*S, *usercode.Turn) {}, system.Position{}))
	}
	for i := range m.starts {
		m.starts[i].name = fmt.Sprintf("start %d", i+1)
	}
}

// bindRules names the rules, lists their actions, and sorts them by process.
func (m *model[S]) bindRules(declared *Declarations[S]) error {
	var mistakes []error
	named, actions := map[string]bool{}, map[string]int{}
	for _, original := range declared.Rules {
		rule := *original
		rule.name = rule.fullName(m.info.Processes)
		if named[rule.name] || slices.Contains(m.info.Processes, rule.name) {
			const format = "%s is declared twice; rename one, or tell them apart by With"
			mistakes = append(mistakes, usercode.ErrorAt(rule.At, format, rule.name))
		}
		named[rule.name] = true
		if rule.Strong && rule.Mover.Optional {
			mistakes = append(mistakes, usercode.ErrorAt(rule.At, "%s cannot be both Optional and Strong", rule.name))
		}
		action := rule.qualified(declared.ProcessKinds)
		if _, known := actions[action]; !known {
			actions[action] = len(m.info.Actions)
			m.info.Actions = append(m.info.Actions, system.Action{Name: action, At: rule.At})
		}
		rule.action = actions[action]
		m.rules = append(m.rules, rule)
	}
	// As an unsigned number, system.TopLevel comes last.
	byProcess := func(a, b Rule[S]) int { return cmp.Compare(uint(a.Mover.Process), uint(b.Mover.Process)) }
	slices.SortStableFunc(m.rules, byProcess)
	return errors.Join(mistakes...)
}

// qualified returns the action's name, after the name that owners has for its process.
func (r *RuleInfo) qualified(owners []string) string {
	if r.Mover.Process == system.TopLevel {
		return r.Mover.Action
	}
	return owners[r.Mover.Process] + "." + r.Mover.Action
}

func (r *RuleInfo) fullName(processes []string) string {
	if len(r.Args) == 0 {
		return r.qualified(processes)
	}
	var args []string
	for _, arg := range r.Args {
		args = append(args, arg.Name+": "+arg.Value.String())
	}
	return r.qualified(processes) + "(" + strings.Join(args, ", ") + ")"
}

// bindProperties completes the costs, and adds the built-in property where it applies.
func (m *model[S]) bindProperties(declared *Declarations[S]) error {
	var mistakes []error
	m.info.Properties = slices.Clone(m.info.Properties)
	terminates := func(f *system.Formula) bool { return f.Op == system.Terminates }
	mayEnd := declared.DeadlockAllowed
	for i := range m.info.Properties {
		property := &m.info.Properties[i]
		mayEnd = mayEnd || property.Kind.ExpectsAnEnd()
		switch property.Kind {
		case system.CostProperty, system.Probability:
			cost := *property.Cost
			if cost.Event != nil {
				cost.Event = new(*cost.Event)
			}
			property.Cost = &cost
			property.Text = spellCost(&cost, m.info.Atoms)
		case system.Stabilizes:
			m.stabilizes = true
			property.Within = m.bounds
			if len(declared.Domains) == 0 {
				const format = "%s needs a Domain for each field that actions change"
				mistakes = append(mistakes, usercode.ErrorAt(property.At, format, property.Name))
			}
		case system.Inductive:
			property.Within = m.bounds
		case system.Temporal, system.AlmostSurely:
			mayEnd = mayEnd || property.Formula != nil && property.Formula.Contains(terminates)
		}
	}
	if !mayEnd {
		deadlock := system.Property{Name: "deadlock", Kind: system.NoDeadlock, Atom: system.NoAtom}
		m.info.Properties = append(m.info.Properties, deadlock)
	}
	if m.startAnywhere && len(declared.Domains) == 0 {
		mistakes = append(mistakes, errors.New("StartAnywhere needs a field with a Domain"))
	}
	return errors.Join(mistakes...)
}
