package lang_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
	"github.com/mc/mc/properties"
)

var errUndecided = errors.New("an instance is too large")

// verdictsAndFigures spells every verdict and figure of an instance.
func verdictsAndFigures(build func(context.Context) (system.System, error)) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	sys, err := build(ctx)
	var report *properties.Report
	if err == nil {
		options := properties.Options{KeepGoing: true, Workers: 1, Memory: 2 << 20, Engine: properties.Explicit}
		report, err = properties.Check(ctx, sys, options)
	}
	switch {
	case ctx.Err() != nil || err == nil && report.Stopped == properties.OutOfMemory:
		return "", errUndecided
	case err != nil:
		return "refused", nil
	case report.Result(properties.ErrorProperty) != nil:
		return "a run-time error", nil // what else was found by then depends on the order of the search
	}
	var b strings.Builder
	for _, result := range report.Results {
		fmt.Fprint(&b, result.Name, " ", result.Verdict)
		if result.Vacuous {
			b.WriteString(" vacuously")
		}
		if result.Cost != nil {
			fmt.Fprintf(&b, " %.8g", result.Value.Value)
		}
		if s := result.Stabilization; s != nil {
			fmt.Fprint(&b, " ", s.Configurations, s.Legitimate, s.Histogram, s.Unbounded)
		}
		b.WriteString("; ")
	}
	return b.String(), nil
}

// isomorphic tries every numbering that begins with some nodes of h.
func isomorphic(g, h *topology.Graph, to ...int) bool {
	p := len(to)
	for image := range g.Size() {
		fits := !slices.Contains(to, image)
		for q := range p {
			_, inG := g.Weight(p, q)
			_, inH := h.Weight(image, to[q])
			fits = fits && inG == inH
		}
		if fits && isomorphic(g, h, append(to, image)...) {
			return true
		}
	}
	return p == g.Size()
}

func instancesOf(text string, setting lang.Setting) ([]lang.Instance, error) {
	spec, err := lang.Parse("spec.mc", text)
	if err != nil {
		return nil, err
	}
	return spec.Instances(setting)
}

// standsForLabelled wants each labelled graph, checked without "symmetric", to have the outcome of the member
// that stands for it. It returns the symmetric spec's instances.
func standsForLabelled(text string, setting lang.Setting) ([]lang.Instance, error) {
	members, err := instancesOf(text, setting)
	if err != nil {
		return nil, err
	}
	labelled, err := instancesOf(strings.Replace(text, "] symmetric on", "] on", 1), setting)
	if err != nil {
		return nil, err
	}
	outcomes := map[int]string{}
	for i, instance := range labelled {
		if members[0].NeedsLabels == nil {
			i = slices.IndexFunc(members, func(m lang.Instance) bool { return isomorphic(m.Graph, instance.Graph) })
		}
		want, err := verdictsAndFigures(instance.System)
		if err == nil && outcomes[i] == "" {
			outcomes[i], err = verdictsAndFigures(members[i].System)
		}
		if err != nil {
			return nil, err
		}
		if outcomes[i] != want {
			return nil, fmt.Errorf("on %v: %s\nbut on %v: %s", members[i].Graph, outcomes[i], instance.Graph, want)
		}
	}
	if outcomes[0] == "refused" {
		return nil, errUndecided
	}
	return members, nil
}

var figuresOfRandomSpecs = []string{
	"cost most: max(steps)\ncost least: min(steps)\ntemporal ends: terminates",
	"cost usual: mean(steps)\ncost worst: max_mean(steps)",
	"cost longest: max(rounds)\ntemporal spent: forall p in P: eventually p.fuel == 0",
	"almost_surely spent: eventually exists p in P: p.fuel == 0\ncost usual: mean(moves)",
	"",
}

func TestOneGraphOfEachShapeStandsForTheRestInRandomSpecs(t *testing.T) {
	unlabelled := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds/50; seed++ {
		options := specgen.Mixed(seed)
		options.Symmetric, options.Calculator = true, false
		// The larger families are for longer runs.
		family := "process P[3] symmetric on graphs"
		if seed >= 100 && seed%6 == 0 {
			family = "process P[4] symmetric on " + []string{"trees", "graphs"}[seed/6%2]
		} else if seed >= 100 && seed%61 == 0 {
			family = "process P[5] symmetric on trees"
		}
		text := specgen.Generate(seed, options) + figuresOfRandomSpecs[seed/7%5]
		text = strings.NewReplacer("process P[2] symmetric", family, "process P[3] symmetric", family).Replace(text)
		members, err := standsForLabelled(text, lang.Setting{})
		if err != nil && !errors.Is(err, errUndecided) {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		} else if err == nil && members[0].NeedsLabels == nil {
			unlabelled++
		}
	}
	t.Logf("%d specs were checked on one graph of each shape", unlabelled)
	if *seeds >= 100 && unlabelled == 0 {
		t.Error("that is too few")
	}
}

func TestOneGraphOfEachShapeStabilizesAsTheRestDo(t *testing.T) {
	onGraphs := strings.NewReplacer("(q in P) when", "(q in neighbors(self)) when",
		"P[2] symmetric", "P[3] symmetric on graphs", "P[3] symmetric", "P[3] symmetric on graphs",
		"P[4] symmetric", "P[4] symmetric on graphs", "P[5] symmetric", "P[5] symmetric on trees")
	compared := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds/200; seed++ {
		spec := specgen.GenerateInterchangeable(seed)
		text := onGraphs.Replace(spec.Anywhere) + "def good = " + spec.Condition +
			"\nstabilizes settles: good\ncost usual: mean(steps until good)\ncost slowest: max(rounds until good)\n"
		text = strings.Replace(text, "!enabled(a0)", "(exists p in P: p.boss)", 1)
		if _, err := standsForLabelled(text, lang.Setting{}); err == nil {
			compared++
		} else if !errors.Is(err, errUndecided) {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
	if compared == 0 {
		t.Skip("no spec was compared; give more -seeds")
	}
	t.Logf("%d specs were compared", compared)
}

const (
	degreeWave = `param N = 3
message Tell(degree: 0..N)
process Node[N] symmetric on graphs {
    var told = false
    var most: 0..N = 0
    action tell when !told && (len(neighbors(self)) > 1 || most > 0) {
        told = true
        for q in neighbors(self) { send Tell(len(neighbors(q))) to q }
    }
    on Tell(d) { most = max(most, d) }
}
final all: forall p in Node: p.told
cost usual: mean(steps)
cost most: max(sent)
`
	colouring = `param N = 3
process Node[N] symmetric on graphs {
    const Degree = len(neighbors(self))
    var colour: 0..Degree = any
    action fix when exists q in neighbors(self): q.colour == colour {
        colour = max({c in 0..Degree: forall q in neighbors(self): q.colour != c})
    }
}
def proper = forall p in Node: forall q in neighbors(p): q.colour != p.colour
stabilizes converges: proper
cost usual: mean(steps until proper)
cost slowest: max(rounds until proper)
invariant near: forall p, q in Node: distance(p, q) <= 2
`
)

func TestOneGraphOfEachShapeStandsForTheRest(t *testing.T) {
	type example struct {
		text    string
		setting lang.Setting
	}
	examples := []example{
		{colouring, lang.Setting{Params: []string{"N=4"}, Topology: "trees"}},
		{colouring, lang.Setting{Daemon: "distributed"}},
		{degreeWave, lang.Setting{Faults: "crash=1"}},
	}
	if *seeds > 100 {
		examples = append(examples, example{colouring, lang.Setting{Params: []string{"N=5"}}})
		for _, faults := range strings.Fields("none dead=1 crash=2 recover=1 partition=1 link=1") {
			for _, network := range []string{"fifo", "unordered,lossy", "fifo,duplicating"} {
				examples = append(examples,
					example{degreeWave, lang.Setting{Faults: faults, Network: network}},
					example{degreeWave, lang.Setting{Faults: faults, Network: network, Daemon: "synchronous"}},
					example{degreeWave, lang.Setting{Faults: faults, Params: []string{"N=4"}, Topology: "trees"}})
			}
		}
	}
	for _, e := range examples {
		members, err := standsForLabelled(e.text, e.setting)
		if errors.Is(err, errUndecided) {
			t.Logf("%+v: %v", e.setting, err)
		} else if err != nil || members[0].NeedsLabels != nil {
			t.Errorf("%+v: %v\n%s", e.setting, err, e.text)
		}
	}
}

func TestWhatCanTellIDsApartGetsEveryNumbering(t *testing.T) {
	const frame = `param K = 0
message M
var last: 0..3 = 0
def degree(p: Node) = len(neighbors(p))
def first(): int {
    for p in Node { return degree(p) }
    return 0
}
process Node[3] symmetric on trees {
    var x: 0..3 = 0
    def own = x
    on M {}
    %s
}
%s
`
	for _, c := range []struct {
		inProcess, atTop, reason string
	}{
		{inProcess: "action a { for q in Node { last = degree(q) } }", reason: "order of this loop"},
		{inProcess: "var y: 0..3 = first()", reason: "order of this loop"},
		{inProcess: "var y: 0..first() = any", reason: "order of this loop"},
		{atTop: "const C = first()\ninvariant i: C == 2", reason: "order of this loop"},
		{atTop: "invariant i when first() == 1: false", reason: "order of this loop"},
		{atTop: "cost c: max(steps) == first()", reason: "order of this loop"},
		{atTop: "cost c: max(steps until last == first())", reason: "order of this loop"},
		{atTop: "faults crash=first()", reason: "order of this loop"},
		{atTop: "init { for q in Node { last = degree(q) } }", reason: "order of this loop"},
		{atTop: "network synchronous", reason: "order of the senders"},
		{inProcess: "init { last = degree(self) }", reason: "writes to last"},
		{inProcess: "init { x = 1 + count(q in neighbors(self): q.x > 0) }", reason: "writes to x"},
		{inProcess: "init { x = 1 + count(q in neighbors(self): q.own > 0) }", reason: "writes to x"},
		{inProcess: "proc p() { last = degree(self) }\ninit { p() }", reason: "writes to last"},
		{inProcess: "init { require degree(self) == 2; assert false }", reason: "rule out"},
		{inProcess: "init { choose a in 0..1; random b in 0..1; x = a + b }", reason: "also draws"},
		{inProcess: "init { send M to neighbors(self) }", atTop: "faults partition=1", reason: "fault may strike"},
		{inProcess: "init { random b in 0..1; x = b }", atTop: "faults dead=1", reason: "in order of id"},
		{inProcess: "init { choose a in 0..1; x = own + a; send M to neighbors(self) }"},
		{atTop: "init { choose root in Node; root.x = 1; for q in neighbors(root) { q.x = 2 } }"},
	} {
		members, err := instancesOf(fmt.Sprintf(frame, c.inProcess, c.atTop), lang.Setting{})
		switch {
		case err != nil:
			t.Errorf("%+v: %v", c, err)
		case c.reason == "" && len(members) != 1:
			t.Errorf("%+v has %d trees, since %v", c, len(members), members[0].NeedsLabels)
		case c.reason != "" && (len(members) != 3 || !strings.Contains(members[0].NeedsLabels.Reason, c.reason)):
			t.Errorf("%+v has %d trees, since %v", c, len(members), members[0].NeedsLabels)
		}
	}
	for _, naming := range []string{
		"param Root: Node = 0", "param Degree = first()",
		"invariant i: Node[K].x == 0", "invariant i: distance(0, 1) == 1",
		"invariant i: forall p in Node: p == K || p.x == 0", "invariant i: forall p in Node: parent(p) != p",
	} {
		if _, err := instancesOf(fmt.Sprintf(frame, "", naming), lang.Setting{}); err == nil {
			t.Errorf("%s is not refused", naming)
		}
	}
}

// Renaming would take a token at the end of a line for one in its middle.
func TestSymmetricProcessesAreNotRenamedOffTheCompleteGraph(t *testing.T) {
	const text = `process Node[3] symmetric on trees { var has = false }
init { choose p in Node; p.has = true }
deadlock allowed
reachable middle: exists p in Node: p.has && len(neighbors(p)) == 2
reachable end: exists p in Node: p.has && len(neighbors(p)) == 1
`
	for _, shape := range []string{"line", "star", "graph(0-2, 1-2)"} {
		instances, err := instancesOf(text, lang.Setting{Topology: shape})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := verdictsAndFigures(instances[0].System); !strings.Contains(got, "middle holds; end holds") {
			t.Errorf("on %s: %s", shape, got)
		}
	}
}
