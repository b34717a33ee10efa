package machine

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A symmetryPlan says how a program reduces by symmetry.
type symmetryPlan struct {
	// Group has the renamings that a worker's Represent chooses among, and Asymmetry says why some are missing.
	Group     *symmetry.Group
	Asymmetry *system.Asymmetry
	// late says that something observed is renamed, and listed has such renamings. See system.LateRenamer.
	late   bool
	listed []system.Renaming
}

func (p symmetryPlan) applies() bool { return p.Group != nil || p.late }

// planSymmetry finds the renamings that keep the verdicts of some properties.
func (s *specSystem) planSymmetry(properties []int) (plan symmetryPlan, err error) {
	y := s.layout
	if reduce.HasFigures(y.Instance, properties) {
		return s.planForFigures(properties)
	}
	observed, err := reduce.Observe(y, properties)
	if err != nil {
		return plan, err
	}
	all, err := reduce.Symmetry(y, observed.Renames)
	plan.Group, plan.Asymmetry = all.Group, all.Asymmetry
	if why := observed.Asymmetry(); why != nil && plan.Asymmetry == nil {
		plan.Asymmetry = why
		if plan.Group != nil {
			why.Reason += " (other symmetric values are still renamed)"
		}
	}
	if err != nil || plan.Group == nil || len(observed.Families) == 0 {
		return plan, err
	}
	plan.late = true
	if p := y.Properties[observed.Property]; p.Kind == system.Refines && p.Other.HidesNothing(p.Decl.Refinement) {
		return plan, nil
	}
	plan.listed, err = s.listRenamings(observed)
	if err != nil {
		return plan, err
	}
	unobserved, err := reduce.Symmetry(y, func(f encode.Family) bool { return observed.Renames(f) && !observed.Has(f) })
	plan.Group = unobserved.Group
	return plan, err
}

// Renamings is that of system.LateRenamer.
func (p *program) Renamings() (list []system.Renaming, late bool) {
	return p.symmetry.listed, p.symmetry.late
}

// A permutation has, for some families, the new number of each member.
type permutation map[encode.Family][]int

// listRenamings returns every renaming of the observed families.
func (s *specSystem) listRenamings(observed *reduce.Observed) (list []system.Renaming, err error) {
	concrete, err := reduce.Symmetry(s.layout, observed.Has)
	if err != nil {
		return nil, err
	}
	var domains []symmetry.Domain
	first := 0
	for _, f := range observed.Families {
		domains = append(domains, symmetry.Domain{First: first, Count: f.Count})
		first += f.Count
	}
	p := s.layout.Properties[observed.Property]
	abstract := &abstractRenamer{system: s, instance: p.Other, families: observed.Families}
	for _, to := range symmetry.Permutations(domains) {
		moved := permutation{}
		for i, f := range observed.Families {
			for _, id := range append(slices.Clone(f.Counterparts), f.ID()) {
				moved[id] = to[domains[i].First:][:f.Count]
			}
		}
		r := system.Renaming{Processes: moved.processes(s.layout.Instance), Concrete: concrete.InPlace(moved)}
		if p.Kind == system.Refines {
			r.Abstract = abstract.renamer(moved)
		} else {
			r.Object, r.Call = moved.ofObject(p.Decl.Object), moved.ofCalls(p.Decl.Object)
		}
		list = append(list, r)
	}
	return list, nil
}

// processes returns the new index of each process.
func (moved permutation) processes(in *instance.Instance) (indices []int) {
	for _, p := range in.Processes {
		if to := moved[encode.FamilyOf(p.Decl.ID)]; to != nil {
			p = p.Members[to[p.ID]]
		}
		indices = append(indices, p.Index)
	}
	return indices
}

func (moved permutation) value(v system.Value, t *typed.Type) system.Value {
	return inspect.Renamed(v, t, func(t *typed.Type, number int64) int64 {
		if to := moved[encode.FamilyOf(t)]; to != nil {
			return int64(to[number])
		}
		return number
	})
}

func (moved permutation) ofObject(decl *typed.Object) func([]system.Binding) []system.Binding {
	return func(state []system.Binding) []system.Binding {
		state = slices.Clone(state)
		for i, v := range decl.Vars {
			state[i].Value = moved.value(state[i].Value, v.Type)
		}
		return state
	}
}

func (moved permutation) ofCalls(decl *typed.Object) func(system.Call) system.Call {
	return func(call system.Call) system.Call {
		op := decl.Operation(call.Operation)
		call.Args = slices.Clone(call.Args)
		for i, arg := range call.Args {
			call.Args[i] = moved.value(arg, op.Params[i].Type)
		}
		if call.Result != nil {
			call.Result = new(moved.value(*call.Result, op.Result))
		}
		return call
	}
}

// An abstractRenamer renames the states of an abstract system, in whatever layout that has come to.
type abstractRenamer struct {
	system   *specSystem
	instance *instance.Instance
	families []reduce.Family

	mutex     sync.Mutex
	sizes     []int
	renamings *reduce.Renamings // for sizes
}

func (a *abstractRenamer) renamer(moved permutation) func(sizes []int, state system.State) error {
	var madeFrom *reduce.Renamings
	var rename func(system.State)
	return func(sizes []int, state system.State) error {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		if err := a.layOut(sizes); err != nil {
			return err
		}
		if madeFrom != a.renamings {
			madeFrom, rename = a.renamings, a.renamings.InPlace(moved)
		}
		rename(state)
		return nil
	}
}

func (a *abstractRenamer) layOut(sizes []int) error {
	if a.renamings != nil && slices.Equal(sizes, a.sizes) {
		return nil
	}
	y, err := layout.New(a.instance.Within(a.system.ctx), sizes)
	if err != nil {
		return err
	}
	renamings, err := reduce.Symmetry(y, func(id encode.Family) bool {
		return slices.ContainsFunc(a.families, func(f reduce.Family) bool {
			return slices.Contains(f.Counterparts, id)
		})
	})
	if err == nil && renamings.Asymmetry != nil {
		err = errors.New(renamings.Asymmetry.String())
	}
	if err != nil {
		return fmt.Errorf("renaming the states of the abstract spec: %w; check without symmetry", err)
	}
	a.sizes, a.renamings = slices.Clone(sizes), &renamings
	return nil
}

// RenamingCount is what system.RenamingsOf calls.
func (p *program) RenamingCount() float64 { return p.symmetry.count() }

func (p symmetryPlan) count() float64 {
	count := float64(max(len(p.listed), 1))
	if p.Group == nil {
		return count
	}
	for _, domain := range p.Group.Domains {
		for n := 2; n <= domain.Count; n++ {
			count *= float64(n)
		}
	}
	return count
}
