package inclusion

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/system"
)

// A narrator adds the numbers and the failures to the steps that the base's narrator tells.
type narrator struct {
	*product
	teller    system.Narrator
	observers []system.Observer // by monitor, each made on first use
}

func (p *product) Narrator() (system.Narrator, error) {
	teller, err := p.base.Narrator()
	if err != nil {
		return nil, err
	}
	return &narrator{product: p, teller: teller, observers: make([]system.Observer, len(p.monitors))}, nil
}

func (n *narrator) Close() {
	for _, observer := range n.observers {
		if observer != nil {
			observer.Close()
		}
	}
	n.teller.Close()
}

func (n *narrator) Steps(ctx context.Context, state system.State) ([]system.Step, system.Status, error) {
	steps, status, err := n.teller.Steps(ctx, n.baseOf(state))
	err = n.inBase(err)
	for i := 0; i < len(steps) && err == nil; i++ {
		steps[i], err = n.follow(ctx, state, steps[i])
	}
	return steps, status, err
}

func (n *narrator) Starts(ctx context.Context, into system.State, yield func(system.Step) bool) error {
	var failure error
	err := n.teller.Starts(ctx, n.baseOf(into), func(step system.Step) bool {
		step, failure = n.follow(ctx, nil, step)
		return failure == nil && (into != nil && !slices.Equal(step.Target, into) || yield(step))
	})
	return cmp.Or(failure, n.inBase(err))
}

// TellStart is that of system.StartTeller.
func (n *narrator) TellStart(ctx context.Context, choose func(ways int64) int64) (*system.Step, error) {
	teller, ok := n.teller.(system.StartTeller)
	if !ok {
		return nil, errNoChoosing
	}
	step, err := teller.TellStart(ctx, choose)
	if step == nil || err != nil {
		return nil, n.inBase(err)
	}
	*step, err = n.follow(ctx, nil, *step)
	return step, err
}

// follow makes a step of the base one of the product. The source of a start is nil.
func (n *narrator) follow(ctx context.Context, source system.State, step system.Step) (system.Step, error) {
	if step.Target == nil {
		return step, nil
	}
	target := slices.Clone(source)
	if source == nil {
		target = n.beforeStart()
	}
	n.setBase(target, step.Target)
	step.Target = target
	for _, m := range n.monitors {
		from := uint64(beforeStart)
		if !m.isWhole() {
			from = m.field.get(target)
		}
		if from == settled || step.Label.Cut {
			continue
		}
		t, err := n.transition(ctx, m, from, source, step)
		if err != nil {
			return step, err
		}
		if !m.isWhole() {
			m.field.flip(target, from^t.to)
		}
		if t.problem != nil {
			step.Problems = append(slices.Clip(step.Problems), *t.problem)
		}
	}
	return step, nil
}

func (n *narrator) transition(
	ctx context.Context, m *monitor, from uint64, source system.State, step system.Step,
) (transition, error) {
	if m.Mapping == nil {
		return m.call(ctx, from, callsOf(step))
	}
	if source != nil && !differ(n.baseOf(source), step.Target, m.Mapping.Reads) {
		return transition{to: from}, nil
	}
	after, problem, err := n.observation(ctx, m, step.Target)
	if source == nil || !m.isWhole() {
		if after == nil {
			return transition{problem: problem}, err
		}
		return m.observe(ctx, from, after)
	}
	before, _, errBefore := n.observation(ctx, m, source)
	switch {
	case before == nil || slices.Equal(before, after):
		return transition{}, cmp.Or(err, errBefore)
	case after == nil:
		return transition{problem: problem}, err
	}
	return m.observeBetween(ctx, before, after)
}

func callsOf(step system.Step) (calls []system.Call) {
	for _, move := range step.Moves {
		calls = append(calls, move.Calls...)
	}
	return calls
}

// observation returns that of a state, or nil and why there is none.
func (n *narrator) observation(ctx context.Context, m *monitor, state system.State) ([]uint64, *system.Problem, error) {
	if n.observers[m.index] == nil {
		observer, err := m.Mapping.Observer()
		if err != nil {
			return nil, nil, err
		}
		n.observers[m.index] = observer
	}
	observation, problem, err := n.observers[m.index].Observe(ctx, n.baseOf(state))
	if len(observation) == 0 || err != nil {
		return nil, problem, n.inObserver(err)
	}
	return slices.Clone(observation), nil, nil
}

func (n *narrator) Show(state system.State) system.Snapshot { return n.teller.Show(n.baseOf(state)) }

func (n *narrator) Restore(snapshot system.Snapshot) (system.State, error) {
	if n.hasNumbers {
		return nil, errors.New("it does not say which states the other system could be in")
	}
	state, err := n.teller.Restore(snapshot)
	return state, n.inBase(err)
}

func (n *narrator) Judge(state system.State, atom system.AtomID) (bool, []system.Reason, *system.Problem) {
	return n.teller.Judge(n.baseOf(state), atom)
}

func (n *narrator) Evaluate(state system.State, expression string) (system.Value, error) {
	value, err := n.teller.Evaluate(n.baseOf(state), expression)
	return value, n.inBase(err)
}

// Glossary is that of system.GlossaryNarrator.
func (n *narrator) Glossary() system.Glossary {
	if glosser, ok := n.teller.(system.GlossaryNarrator); ok {
		return glosser.Glossary()
	}
	return system.Glossary{}
}

// Compare is that of system.Comparer.
func (n *narrator) Compare(ctx context.Context, property int, run []system.Step) (c system.Comparison, err error) {
	at := slices.Index(n.properties, property)
	if at < 0 {
		return c, nil
	}
	m := n.monitors[at]
	var observed [][]system.Value
	for i := 0; i < len(run) && m.Mapping != nil; i++ {
		observation, _, err := n.observation(ctx, m, run[i].Target)
		if observation == nil {
			return c, err
		}
		observed = append(observed, m.Mapping.Decode(observation))
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.Mapping == nil {
		c.History, err = m.object.history(ctx, run)
	} else {
		c.Refinement, err = m.abstract.compare(ctx, observed)
	}
	return c, m.inAbstract(err)
}
