package bdd_test

import (
	"errors"
	"math/big"
	"slices"
	"testing"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bdd"
)

// mirror is a system of 2n bits in which bit i flips together with bit 2n-1-i. It has 2^n states, and their diagram
// has about as many nodes.
func mirror(m *bdd.Manager, n int) (start bdd.Node, relations []bdd.Relation, vars []bdd.Var) {
	flip := func(v bdd.Var) bdd.Node { return m.Xor(m.Var(v), m.Var(v+1)) }
	for i := range n {
		a, b := bdd.Var(2*i), bdd.Var(2*(2*n-1-i))
		relations = append(relations, m.Relation(m.And(flip(a), flip(b)), []bdd.Var{a, b}))
		vars = append(vars, a, b)
	}
	return m.Cube(vars, make([]bool, len(vars))), relations, vars
}

var errEnough = errors.New("enough")

func TestStoppedSaturationGivesAPartAndGoesOn(t *testing.T) {
	const n = 13
	m := bdd.New(bdd.Options{})
	set, relations, vars := mirror(m, n)
	var found *big.Int
	var parts []bdd.Node
	for interval := int64(1); ; interval *= 2 {
		end := m.Work() + interval
		m.SetHook(func(work int64) error {
			if work < end {
				return nil
			}
			found = m.Found(vars)
			return errEnough
		})
		set = m.Saturate(set, relations, bdd.True)
		if m.Err() == nil {
			break
		}
		if !errors.Is(m.Err(), errEnough) || m.Or(set, bdd.True) != bdd.False {
			t.Fatalf("the manager goes on after %v", m.Err())
		}
		if count := m.Count(set, vars); found != nil && count.Cmp(found) != 0 || count.Sign() == 0 {
			t.Fatalf("the hook saw %v states, and %v were returned", found, count)
		}
		parts = append(parts, set)
		m.Resume()
	}
	m.SetHook(nil)
	if count := m.Count(set, vars); count.Int64() != 1<<n || len(parts) == 0 {
		t.Errorf("%v states after %d stops", count, len(parts))
	}
	for _, part := range parts {
		if m.Diff(part, set) != bdd.False {
			t.Error("a partial result has an unreachable state")
		}
	}
}

func TestMemoryLimitsButDoesNotChangeTheWork(t *testing.T) {
	const n = 14
	var works []int64
	shortages := 0
	for limit := int64(1 << 10); limit < 1<<26; limit += limit / 2 {
		budget := memory.NewBudget(limit)
		m := bdd.New(bdd.Options{Memory: memory.Words{Budget: budget}})
		start, relations, vars := mirror(m, n)
		set := m.Saturate(start, relations, bdd.True)
		count := m.Count(set, vars).Int64()
		switch {
		case m.Err() == nil && count == 1<<n:
			works = append(works, m.Work())
		case memory.Shortage(m.Err()) != nil && count <= 1<<n && (count > 0 || limit < 1<<16):
			shortages++
		default:
			t.Errorf("limit %d: %d states, error %v", limit, count, m.Err())
		}
		m.Close()
		if budget.Used() != 0 {
			t.Errorf("limit %d: %d bytes are not freed", limit, budget.Used())
		}
	}
	if len(works) < 2 || len(slices.Compact(works)) != 1 || shortages == 0 {
		t.Errorf("%d shortages, and works %v", shortages, works)
	}
}

func TestScopes(t *testing.T) {
	m := bdd.New(bdd.Options{})
	m.CollectEagerly()
	x, y, z := m.Var(0), m.Var(1), m.Var(2)
	scope := m.Scope()
	again, passed, kept, lost := m.Var(0), m.And(x, y), m.Keep(m.And(y, z)), m.Xor(x, z)
	inner := m.Scope()
	scope.Release(passed)
	if m.And(again, kept) != m.And(passed, z) || m.Err() != nil {
		t.Fatalf("a node was lost: %v", m.Err())
	}
	scope.Close()
	m.Var(0)
	if m.Nodes() != m.Size(x, y, z, kept) {
		t.Errorf("%d nodes are left", m.Nodes())
	}
	for i, misuse := range []func(){func() { m.And(lost, x) }, func() { inner.Release() }, func() { scope.Close() }} {
		misuse()
		if !errors.Is(m.Err(), bdd.ErrReleased) {
			t.Errorf("misuse %d gives %v", i, m.Err())
		}
		m.Resume()
	}
}

func TestVariablesOutOfPlace(t *testing.T) {
	for i, misuse := range []func(*bdd.Manager){
		func(m *bdd.Manager) { m.Var(-1) },
		func(m *bdd.Manager) { m.Exists(bdd.True, []bdd.Var{bdd.MaxVar + 1}) },
		func(m *bdd.Manager) { m.Cube([]bdd.Var{0}, nil) },
		func(m *bdd.Manager) { m.Count(m.Var(2), []bdd.Var{0}) },
		func(m *bdd.Manager) { m.Relation(bdd.True, []bdd.Var{1}) },
		func(m *bdd.Manager) { m.Relation(m.Var(3), []bdd.Var{0}) },
		func(m *bdd.Manager) { m.Image(m.Var(1), m.Relation(bdd.True, []bdd.Var{0})) },
	} {
		m := bdd.New(bdd.Options{})
		misuse(m)
		if !errors.Is(m.Err(), bdd.ErrVariable) {
			t.Errorf("misuse %d gives %v", i, m.Err())
		}
	}
}
