package main

import (
	"fmt"
	"math/big"
	"runtime"

	"github.com/dustin/go-humanize"
)

var german = subject{spec: models + "german", full: "N=7", quick: "N=2"}

// symbolicModels are too large to enumerate. Their target times, and those figures that have no formula, are from a
// prototype with a diagram package of its own.
var symbolicModels = []struct {
	subject
	states    *big.Int
	worstCase int
	seconds   float64
}{
	{handEncoded.sized("Managers=4", "Managers=1"), big.NewInt(1_477_013_683_521), 0, 0.2},
	{subject{spec: models + "philosophers", full: "N=100", quick: "N=5"}, powers(100, 3), 0, 0.1},
	{twoPhase.sized("N=30", "N=4"), powers(30, 6, 4, 2), 0, 7},
	{german, big.NewInt(8_879_774_040), 0, 1.8},
	{ascendingRing.sized("N=20", "N=5"), big.NewInt(55_678_270_440), 0, 6},
	{dijkstra.sized("N=9", "N=4"), powers(9, 9), 98, 1.5},
	{dijkstra.sized("N=11", "N=5"), powers(11, 11), 153, 18},
	{subject{spec: catalogue + "stabilization/dijkstra-4-state", full: "N=16", quick: "N=4", only: "one_privilege"},
		powers(15, 4), 211, 7},
}

// powers returns the sum of the bases to one power.
func powers(exponent int64, bases ...int64) *big.Int {
	sum := new(big.Int)
	for _, base := range bases {
		sum.Add(sum, new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil))
	}
	return sum
}

func (b *bench) symbolic() {
	t := b.table("The symbolic engine", "model", "states", "worst case", "mc", "target time", "target time / mc")
	for _, model := range symbolicModels {
		t.add(model.name(), b.label(model.subject), func(r *row) []string {
			m := r.check(model.on(symbolic))
			r.expect("the count", m.exactStates, model.states)
			r.expect("the worst case", m.worstCase, model.worstCase)
			return []string{
				exactCount(m), count(int64(m.worstCase)), m.cost(),
				fmt.Sprint(model.seconds, " s"), atLeast(1).judge(model.seconds / m.seconds),
			}
		})
	}

	t = b.table("Induction by the SAT solver", "model", "mc")
	proof := subject{spec: models + "paxos-proof", full: "B=6", quick: "B=2", only: "proof"}
	t.add(proof.name(), b.label(proof), func(r *row) []string { return []string{r.check(proof.on(symbolic)).cost()} })

	t = b.table("Against symbolic LTSmin",
		"model", "states", "mc", "LTSmin, one core", "LTSmin, all cores", "faster LTSmin / mc")
	for _, model := range []struct {
		subject
		extra int64
		order string // its heuristic for the order of the variables
		size  int    // of its tables at first, as a power of two
	}{
		{twoPhase.sized("N=14", "N=4"), 0, "-rgs", 19},
		{german, 1, "-rgs", 21},
		{paxos, 0, "-rf,hf", 19},
		{filterLock.sized("N=5", "N=3"), 0, "-rga", 24},
	} {
		t.add(model.name(), b.label(model.subject), func(r *row) []string {
			ours := r.check(model.on(symbolic))
			on := func(threads int) measure {
				return r.symbolicLTSmin(model.subject, twin{file: models + model.name(), extra: model.extra}, []string{
					"--vset=lddmc", "--saturation=sat", model.order, "--lace-dqsize=1000000",
					fmt.Sprint("--lace-workers=", threads), fmt.Sprintf("--sylvan-sizes=%d,27,%[1]d,25", model.size),
				})
			}
			one, all := on(1), on(runtime.GOMAXPROCS(0))
			r.agree(ours, one, all)
			return []string{
				exactCount(ours), ours.cost(), one.cost(), all.cost(),
				atLeast(2).judge(min(one.seconds, all.seconds) / ours.seconds),
			}
		})
	}
}

// expect refuses the row unless a figure of the full size is as it should be.
func (r *row) expect(what string, got, want any) {
	if r.err == nil && !r.quick && fmt.Sprint(got) != fmt.Sprint(want) {
		r.err = fmt.Errorf("%s is %v, not %v", what, got, want)
	}
}

// exactCount shows mc's count of states, rounded if it is long.
func exactCount(m measure) string {
	if m.exactStates == nil {
		return unknown
	}
	if digits := m.exactStates.String(); len(digits) > 13 {
		return fmt.Sprintf("%c.%c × 10^%d", digits[0], digits[1], len(digits)-1)
	}
	return humanize.BigComma(new(big.Int).Set(m.exactStates))
}
