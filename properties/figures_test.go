package properties_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

const examples = "../model/lang/testdata/examples/"

func exampleText(t testing.TB, name string) string {
	text, err := os.ReadFile(examples + name + ".mc")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func compileAll(t testing.TB, text string, setting lang.Setting) (systems []system.System) {
	t.Helper()
	spec, err := lang.Parse("spec.mc", text)
	if err != nil {
		t.Fatal(err)
	}
	instances, err := spec.Instances(setting)
	if err != nil {
		t.Fatal(err)
	}
	for _, instance := range instances {
		sys, err := instance.System(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		systems = append(systems, sys)
	}
	return systems
}

func sized(n int) []string { return []string{fmt.Sprint("N=", n)} }

// wantFigures checks the named costs of a spec, and returns the report.
func wantFigures(t *testing.T, text string, setting lang.Setting, want map[string]any) *properties.Report {
	t.Helper()
	report := check(t, compileAll(t, text, setting)[0], properties.Options{Witnesses: true})
	for name, figure := range want {
		if result := report.Result(name); result.Cost == nil || result.Value.String() != fmt.Sprint(figure) {
			t.Errorf("%+v: %s is %+v (%s), want %v", setting, name, result.Cost, result.Reason, figure)
		}
	}
	if report.Verdict != properties.Holds {
		t.Errorf("%+v: %s", setting, asJSON(t, report))
	}
	return report
}

// The worst case is the formula certified by Altisen, Corbineau and Devismes.
func TestDijkstrasRingRecoversInThePublishedSteps(t *testing.T) {
	text := exampleText(t, "dijkstra-k-state")
	for n := 4; n <= 7; n++ {
		worst := (3*n*n-5*n)/2 - 1
		s := wantFigures(t, text, lang.Setting{Params: sized(n)},
			map[string]any{"recovery": worst}).Result("one_privilege").Stabilization
		if s.Legitimate != int64(n+(n-1)*n*(n-1)) || int(s.Worst.Value) != worst {
			t.Errorf("N=%d: %+v", n, s)
		}
	}
	for n := 3; n <= 5; n++ {
		for daemon, converges := range map[string]bool{"central": true, "distributed": false, "synchronous": false} {
			sys := compileAll(t, text, lang.Setting{Params: append(sized(n), "K="+fmt.Sprint(n-1)), Daemon: daemon})[0]
			s := check(t, sys, properties.Options{}).Result("one_privilege").Stabilization
			if s.Convergence != verdictOf(converges) || s.Closure != properties.Holds {
				t.Errorf("N=%d, K=N-1, %s: %+v", n, daemon, s)
			}
		}
	}
}

func TestDijkstrasRingRecoversInTheKnownMovesAndRounds(t *testing.T) {
	text := exampleText(t, "dijkstra-k-state") + "cost in_moves: max(moves until legitimate())\n" +
		"cost in_rounds: max(rounds until legitimate())\n"
	for n := 4; n <= 5; n++ {
		steps, rounds := (3*n*n-5*n)/2-1, 2*n-3
		for daemon, want := range map[string]map[string]any{
			"central":     {"recovery": steps, "in_moves": steps, "in_rounds": rounds},
			"distributed": {"recovery": steps, "in_moves": 3*n*(n-1)/2 - 1, "in_rounds": rounds},
			"synchronous": {"recovery": rounds, "in_rounds": rounds},
		} {
			wantFigures(t, text, lang.Setting{Params: sized(n), Daemon: daemon}, want)
		}
	}
}

// The figures are those of the QComp benchmark.
func TestHermansRingRecoversInThePublishedMeanSteps(t *testing.T) {
	for n, want := range map[int]string{3: "4/3", 5: "16/5", 7: "48/7", 9: "12"} {
		wantFigures(t, exampleText(t, "herman-ring"), lang.Setting{Params: sized(n)}, map[string]any{"recovery": want})
	}
	rigged := strings.Replace(exampleText(t, "herman-ring"), "random side", "choose side", 1)
	sys := compileAll(t, rigged, lang.Setting{Params: sized(3)})[0]
	report := check(t, sys, properties.Options{})
	settles := report.Result("settles")
	if settles.Verdict != properties.Violated || !replay(t, sys, settles.Trace).Violates ||
		!report.Result("recovery").Value.Unbounded() {
		t.Errorf("with coins that the scheduler picks: %s", asJSON(t, report))
	}
}

func TestChangRobertsCostsThePublishedMessagesAndTime(t *testing.T) {
	all := exampleText(t, "chang-roberts") + "cost took: max(time)\n"
	some := `
param N = 3
message Token(id: Node)
var id: [Node]Node = [p for p in Node]
var starters: set[Node] = {}
init { choose ids in permutations(Node); id = ids; choose s in subsets(Node) where len(s) > 0; starters = s }
process Node[N] on ring {
    var awake: bool = false
    action wake when self in starters && !awake { awake = true; send Token(id[self]) to next(self) }
    on Token(other) when awake || !(self in starters) {
        if !awake && other > id[self] {
            send Token(id[self]) to next(self)
        } else if other < id[self] {
            send Token(other) to next(self)
        }
        awake = true
    }
}
temporal ends: terminates
cost took: max(time)
`
	harmonic := big.NewRat(1, 1)
	for n := 2; n <= 4; n++ {
		harmonic.Add(harmonic, big.NewRat(1, int64(n)))
		mean := new(big.Rat).Mul(harmonic, big.NewRat(int64(n), 1)).RatString()
		for _, network := range []string{"fifo", "unordered"} {
			wantFigures(t, all, lang.Setting{Params: sized(n), Network: network}, map[string]any{
				"worst": n * (n + 1) / 2, "best": 2*n - 1, "average": mean, "took": n,
			})
		}
		wantFigures(t, some, lang.Setting{Params: sized(n)}, map[string]any{"took": 2*n - 1})
	}
}

func TestDijkstraScholtenSignalsEachMessageOnce(t *testing.T) {
	for _, sys := range compileAll(t, exampleText(t, "dijkstra-scholten"), lang.Setting{Params: sized(3)}) {
		result := check(t, sys, properties.Options{Only: []string{"signals"}}).Result("signals")
		if result.Verdict != properties.Holds || result.Value.Value != 3 {
			t.Errorf("on %s: %+v", sys.Info().Assumptions.Topology, result)
		}
	}
}

func TestTheSchedulerPicksAStartBeforeInitDraws(t *testing.T) {
	const rest = "\n action count when n > 0 { n -= 1 } }\nfinal ends: true\ncost worst: max_mean(steps)\n" +
		"cost usual: mean(steps)\n"
	for _, test := range []struct{ text, faults, worst, usual string }{
		{
			"process P[2] { var guess: bool = any; var n: 0..1 = 0\n" +
				" init { random coin in bool; n = if guess == coin then 1 else 0 }", "", "1", "1",
		},
		{"process P[2] { var n: 0..1 = 0\n init { random coin in 0..1; n = coin }", "dead=1", "1", "2/3"},
		// A later init knows what an earlier one drew.
		{
			"var most: 0..1 = 0\ninit { random coin in 0..1; most = coin }\nprocess P { var n: 0..1 = 0\n" +
				" init { choose c in 0..most; n = c }", "", "1/2", "1/4",
		},
		// Start states are equally likely, however many ways lead to them.
		{
			"process P { var n: 0..2 = 0\n init { choose a in 0..1; choose b in 0..a; choose c in 0..a; n = a + b }",
			"", "2", "1",
		},
	} {
		wantFigures(t, test.text+rest, lang.Setting{Faults: test.faults}, map[string]any{
			"worst": test.worst, "usual": test.usual,
		})
	}
}

func TestUnequalChancesWithinOneMoveAddUp(t *testing.T) {
	// The chance of each further draw is 1/3, so the odds of 40 need more than 53 bits.
	text := `
process P {
    var n: 0..40 = 0
    var thrown: bool = false
    action throw when !thrown {
        while !thrown { random r in 0..2; if r == 0 && n < 40 { n += 1 } else { thrown = true } }
    }
    action count when thrown && n > 0 { n -= 1 }
}
final ends: true
cost usual: mean(steps(count))
cost worst: max_mean(steps)
`
	wantFigures(t, text, lang.Setting{}, map[string]any{"usual": "1/2", "worst": "3/2"})
}

func TestAConfigurationOutsideABoundIsNotJudged(t *testing.T) {
	text := "process P { var x: 0..5 = any\n action down when x > 0 && x < 5 { x -= 1 } }\n" +
		"stabilizes settles: P.x == 0\nbound small: P.x < "
	for most, want := range map[string]properties.Verdict{"5": properties.Inconclusive, "6": properties.Violated} {
		got := check(t, compileAll(t, text+most, lang.Setting{})[0], properties.Options{}).Result("settles")
		if got.Verdict != want {
			t.Errorf("below %s: %+v", most, got)
		}
	}
}

// randomProtocol returns a spec in which two processes pass a few messages.
func randomProtocol(random *rand.Rand) string {
	one := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	clock, advance := "0..1", "clock = 1 - clock"
	network := one("fifo", "unordered", "fifo", "unordered", "fifo, lossy", "fifo, duplicating",
		"unordered, duplicating")
	if random.IntN(3) == 0 {
		clock, advance = "epoch", "clock = clock + 1"
	}
	pass := func() string {
		return "if fuel > 0 { fuel -= 1; " + one("", advance+"; ") + one("", "", "random r in 0..1; mode = r; ",
			"choose c in 0..1; mode = c; ") +
			"send " + one("A", "A", "B") + "(clock) to " + one("1 - self", "1 - self", "1 - self", "self") + " }"
	}
	guard := func() string { return one("", "", "", " when mode == 0", " when mode == 1") }
	text := fmt.Sprintf(`
network %s
faults %s
daemon %s
fairness %s
message A(at: %[5]s)
message B(at: %[5]s)
process P[2] {
    durable var fuel: 0..2 = if self == 0 then 2 else 1
    var mode: 0..1 = 0
    durable var clock: %[5]s = 0
    %saction start when fuel == 2 { %s }
    on A(_)%s { %s; %s }
    on B(_)%s { mode = 1 - mode; %s }
}
temporal ends: terminates
almost_surely spent: eventually P[1].fuel == 0
`, network, one("none", "none", "none", "crash=1", "recover=1"),
		one("central", "central", "distributed"), one("weak", "none"), clock,
		one("", "", "optional ", "timeout "), pass(), guard(), pass(),
		one("mode = 0", "mode = 1", "if fuel > 0 { fuel -= 1; send A(clock) to 1 - self }"), guard(), pass())
	for _, aggregate := range []string{"max", "min", "mean", "max_mean"} {
		for i, counter := range []string{"time", "rounds", one("sent", "sent(A)", "steps", "steps(start)", "moves")} {
			text += fmt.Sprintf("cost %s%d: %[1]s(%[3]s%s%s)\n", aggregate, i, counter,
				one("", "", " from P[0].fuel == 1"), one("", "", " until P[1].fuel == 0"))
		}
	}
	return text
}

func TestCostsOfRandomProtocolsAgreeWithANaiveOracle(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(25) {
		text := randomProtocol(rand.New(rand.NewPCG(seed, 7)))
		passed := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			compareCosts(t, compileAll(t, text, lang.Setting{})[0], seen)
		})
		if !passed {
			t.Fatal(text)
		}
	}
	for aggregate := system.Max; aggregate <= system.MaxMean; aggregate++ {
		if seen[fmt.Sprint(aggregate, system.Time, false)] < 10 {
			t.Errorf("the random protocols cover only %v", seen)
		}
	}
}
