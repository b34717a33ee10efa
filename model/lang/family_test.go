package lang_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// onSharedCode builds a member's system on the code of its family, however large it is.
func onSharedCode(member lang.Instance) func(context.Context) (system.System, error) {
	return func(ctx context.Context) (system.System, error) { return member.SharedSystem(ctx, func() {}) }
}

func sharesCode(ctx context.Context, member lang.Instance) bool {
	sys, err := onSharedCode(member)(ctx)
	if err != nil {
		return false
	}
	program, err := sys.Open(system.View{})
	if err == nil {
		program.Close()
	}
	return err == nil
}

var firstKind = regexp.MustCompile(`process P\[[123]\]( symmetric)?.*\{`)

func TestSharedCodeAgreesWithTheNaiveInterpreter(t *testing.T) {
	lang.ShareInSmallFamilies(t)
	compared := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds/25; seed++ {
		options := specgen.Mixed(seed)
		options.Symmetric = false // the interpreter knows no shapes
		text := firstKind.ReplaceAllString(specgen.Generate(seed, options), "process P[3] on graphs {")
		read := func(string) ([]byte, error) { return []byte(text), nil }
		graphs, err := interpret("spec.mc", read, lang.Setting{}, 4*randomTransitions)
		if _, refused := errors.AsType[lang.Errors](err); refused || errors.Is(err, naive.ErrTooLarge) {
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		members, _ := instancesOf(text, lang.Setting{})
		for i, member := range members {
			if !sharesCode(t.Context(), member) {
				continue
			}
			sys, _ := onSharedCode(member)(t.Context())
			compared++
			if err := sameGraph(sys, graphs[i]); err != nil {
				t.Errorf("seed %d on %s: %v\n%s", seed, member.Topology, err, text)
				break
			}
		}
	}
	t.Logf("%d members were compared", compared)
	if *seeds >= 100 && compared == 0 {
		t.Error("that is too few")
	}
}

// sameOnSharedCode compares the verdicts and figures of each member with those on its own code.
func sameOnSharedCode(members []lang.Instance) error {
	for _, member := range members {
		want, err := verdictsAndFigures(member.System)
		if err != nil {
			return err
		}
		got, err := verdictsAndFigures(onSharedCode(member))
		if err != nil || got == "refused" {
			return errUndecided
		}
		if got != want {
			return fmt.Errorf("on %s, shared code gives\n%s\nbut its own\n%s", member.Topology, got, want)
		}
	}
	return nil
}

func TestSharedCodeKeepsTheFiguresOfRandomSpecs(t *testing.T) {
	lang.ShareInSmallFamilies(t)
	compared := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds/50; seed++ {
		options := specgen.Mixed(seed)
		options.Calculator = false
		text := specgen.Generate(seed, options) + figuresOfRandomSpecs[seed/7%5]
		text = firstKind.ReplaceAllString(text, "process P[3]$1 on graphs {")
		members, err := instancesOf(text, lang.Setting{})
		if err != nil {
			continue
		}
		if err := sameOnSharedCode(members); err == nil {
			compared++
		} else if !errors.Is(err, errUndecided) {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
	t.Logf("%d specs were compared", compared)
}

// Each of these differs between the members in something that is fixed before there is a state.
func TestSharedCodeFollowsWhatIsReadOffTheGraph(t *testing.T) {
	lang.ShareInSmallFamilies(t)
	const frame = `message M
const Hub = len(neighbors(Node[0]))
deadlock allowed
process Node[3] on graphs {
    const Up = parent(self)
    var done = false
    var got = false
    action go when !done { done = true; send M to children(self) }
    on M from q { got = q == Up }
}
`
	for _, c := range []struct {
		text   string
		shares bool
	}{
		{"invariant a when Hub == 1: !Node[2].got\nreachable b when Hub == 2: Node[1].got && diameter == 2", true},
		{"temporal t: forall q in neighbors(Node[1]): eventually q.got", true},
		{"faults crash=Hub - 1 of Node\ninvariant i: forall p in Node: !faulty(p)", true},
		{"process Aide[Hub] { var x = false\naction a { x = true } }\ncost c: max(steps) == edges(Node) + 4", true},
		{"invariant i: forall p, q in Node: p.got && q.got -> distance(p, q) < 2 && next(p) != prev(q)", true},
		{"invariant i: Node[1].got -> weight(Node[1], Node[2]) == 1", true},
		{"reads neighbors\nprocess Aide { var x = false\naction a when Node[0].done { x = true } }", true},
		{"network synchronous\ncost c: max(steps)\ninvariant i: Node[2].got -> Hub == 2", true},
		{"network lossy\nprobability p: mean(eventually Node[2].got within Hub + 1 steps)", true},
		{"faults garbage=1\nstabilizes s: Node[2].done", false},
		{"var x: 0..Hub = any\ninvariant i: x < 2", false},
		{"invariant i: len([q.got for q in neighbors(Node[0])]) == 1", true},
		{"faults link=1\ninvariant i: connected(Node[1], Node[2])", false},
	} {
		members, err := instancesOf(frame+c.text, lang.Setting{})
		if err == nil {
			err = sameOnSharedCode(members)
		}
		if c.shares && err != nil || !c.shares && !errors.Is(err, errUndecided) {
			t.Errorf("%s: %v", c.text, err)
		}
	}
}

func TestOnlyASmallMemberThatHoldsKeepsItsResultOnSharedCode(t *testing.T) {
	const text = `process Node[4] on trees {}
var n: int = 0
action count when n < (if len(neighbors(Node[0])) == 3 then 40000 else 5) { n += 1 }
deadlock allowed
invariant i: len(neighbors(Node[1])) < 3 || n < 2
`
	members, err := instancesOf(text, lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	var jobs []sweep.Job
	var onOwnCode []string
	for _, member := range members {
		own := func(ctx context.Context) (system.System, error) {
			onOwnCode = append(onOwnCode, member.Topology)
			return member.System(ctx)
		}
		jobs = append(jobs, sweep.Job{System: own, Shared: member.SharedSystem})
	}
	for i, outcome := range sweep.Check(t.Context(), jobs, sweep.Budget{Workers: 1}) {
		if holds := len(members[i].Graph.Neighbors(1)) < 3; holds != (outcome.Report.Verdict == properties.Holds) {
			t.Errorf("on %s: %v", members[i].Topology, outcome.Report.Verdict)
		}
	}
	if got, want := strings.Join(onOwnCode, " "), "graph(0-1, 0-2, 0-3) graph(0-1, 1-2, 1-3)"; got != want {
		t.Errorf("these were checked on their own code: %s; want %s", got, want)
	}
}
