package core

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The tests here are about a state of three small fields, so that they can try every state.
// The second field lies across two words.
var smallFields = []struct{ offset, width int }{{0, 2}, {63, 2}, {2, 1}}

func eachSmallState(visit func(v *evaluator)) {
	for code := range int64(1 << 5) {
		source := make([]uint64, 2)
		for _, f := range smallFields {
			writeBits(source, f.offset, f.width, code)
			code >>= f.width
		}
		visit(evaluatorOn(source...))
	}
}

func smallField(b *Builder, r *rand.Rand) *Expr {
	f := oneOf(r, smallFields...)
	return b.Field(f.offset, f.width)
}

func randomGuard(b *Builder, r *rand.Rand) *Expr {
	guard := True
	for range 1 + r.IntN(3) {
		test := oneOf(r, b.Eq, b.Eq, b.Eq, b.Ne, b.Lt)(smallField(b, r), b.Int(r.IntN(4)))
		guard = oneOf(r, b.And, b.And, b.And, b.Or)(test, guard)
		if guard == True {
			guard = test
		}
	}
	return guard
}

func TestAPatternMatchesJustWhereItsExpressionIsTrue(t *testing.T) {
	found := uint64(0)
	for seed := range *seeds {
		guard := randomGuard(&Builder{}, seeded(seed))
		pattern, ok := guard.Pattern()
		if !ok {
			continue
		}
		found++
		eachSmallState(func(v *evaluator) {
			matches := int64(v.source[pattern.Word])&pattern.Mask == pattern.Bits
			if truth(matches) != v.value(guard) {
				t.Fatalf("seed %d: %+v and %s differ on %x", seed, pattern, textOf(guard), v.source)
			}
		})
	}
	if found < *seeds/20 {
		t.Errorf("only %d guards had a pattern", found)
	}
}

// randomStores emits stores whose values fit their fields. It returns the condition on which they do.
func randomStores(b *Builder, r *rand.Rand) (fits *Expr) {
	fits = True
	for range 1 + r.IntN(3) {
		field := smallField(b, r)
		value := oneOf(r, b.Int(r.IntN(4)), b.Int(r.IntN(2)), b.Plus(smallField(b, r), r.Int64N(3)-1))
		fits = b.And(fits, b.Between(value, 0, field.Hi))
		b.If(oneOf(r, True, True, randomGuard(b, r)), func() {
			b.Store(Target, int(field.K), Narrow(value, field.Width))
		})
	}
	return fits
}

// If it were wrong, an edge that changes nothing would count as a transition.
func TestWhatAlwaysChangesIsNeverALoop(t *testing.T) {
	found := uint64(0)
	for seed := range 3 * *seeds {
		b, r := &Builder{}, seeded(seed)
		guard := randomGuard(b, r)
		var fits *Expr
		body := b.Block(func() { fits = randomStores(b, r) })
		if !AlwaysChanges(guard, body) {
			continue
		}
		found++
		eachSmallState(func(v *evaluator) {
			target := slices.Clone(v.source)
			v.run(body, target)
			if v.value(guard) != 0 && v.value(fits) != 0 && slices.Equal(target, v.source) {
				t.Fatalf("seed %d: %x stays as it is, under the guard %s", seed, v.source, textOf(guard))
			}
		})
	}
	if found < *seeds/10 {
		t.Errorf("only %d bodies were known to change the state", found)
	}
}

func TestDispatchRunsTheSameBodiesInTheSameOrder(t *testing.T) {
	before, after := 0, 0
	for seed := range *seeds / 4 {
		b, r := &Builder{}, seeded(seed)
		var guards []*Expr
		var block []*Stmt
		field := smallField(b, r)
		for n := range r.IntN(3 * dispatchLimit) {
			if r.IntN(10) == 0 {
				field = smallField(b, r)
			}
			guard := choose(r.IntN(10) == 0, randomGuard(b, r), b.Is(field, r.IntN(int(field.Hi)+1)))
			guards = append(guards, guard)
			block = append(block, &Stmt{Op: If, X: guard, Body: []*Stmt{{Op: Note, N: n}}})
		}
		joined := Dispatch(block)
		before += len(block)
		after += len(joined)
		eachSmallState(func(v *evaluator) {
			var want []int
			for n, guard := range guards {
				if v.value(guard) != 0 {
					want = append(want, n)
				}
			}
			if got := v.run(joined, nil); !slices.Equal(got, want) {
				t.Fatalf("seed %d, state %x: ran the bodies %v, want %v", seed, v.source, got, want)
			}
		})
	}
	if after > before*3/4 {
		t.Errorf("%d statements became %d: too few were joined", before, after)
	}
}

func TestInTargetReadsWhatHasBeenStored(t *testing.T) {
	for seed := range *seeds / 4 {
		b, r := &Builder{}, seeded(seed)
		guard := randomGuard(b, r)
		var fits, moved *Expr
		body := b.Block(func() {
			fits = randomStores(b, r)
			moved = b.InTarget(guard)
		})
		eachSmallState(func(v *evaluator) {
			target := slices.Clone(v.source)
			v.run(body, target)
			if v.value(fits) != 0 {
				v.expect(t, seed, moved, evaluatorOn(target...).value(guard))
			}
		})
	}
}
