package counterexamples_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

// raft returns the run of "raft -p bug=VoteTwice", as the first release stored it.
func raft() *counterexamples.Trace { return read(string(must(os.ReadFile("testdata/raft.json")))) }

// ringOfTwelve returns a run whose violation is about the last of many variables that change.
func ringOfTwelve(t *testing.T) *counterexamples.Trace {
	return walk(t, compile(t, `
message Token(hops: 0..20)
process Node[12] on biring {
    var greeted = false
    var seen: 0..20 = 0
    var last: Node? = none
    var count: 0..2 = 0
    var holds = false
    init { if self == 0 { send Token(1) to next(self) } }
    on Token(h) {
        greeted = true; seen = h; last = prev(self); count += 1; holds = h > 10
        send Token(h + 1) to next(self)
    }
}
invariant nobody_holds: forall p in Node: !p.holds`, lang.Setting{}), atRandom(1, 20))
}

// flooding returns a run in which four processes keep sending to each other.
func flooding(t *testing.T, network string, steps int) *counterexamples.Trace {
	return walk(t, compile(t, `
message Values(known: set[Node])
network `+network+`
process Node[4] on complete {
    var known: set[Node] = {self}
    var round: 0..3 = 0
    action tell when round < 3 { round += 1; send Values(known) to neighbors(self) }
    on Values(theirs) { known += theirs }
}`, lang.Setting{}), atRandom(1, steps))
}

// expectations lists, for each step, the first process that moves and some words that the caption must have.
func expectations(trace *counterexamples.Trace) string {
	type expectation struct {
		Mover string   `json:"mover"`
		Words []string `json:"words"`
	}
	all := []expectation{{Words: []string{"start"}}}
	for _, step := range trace.Steps {
		e := expectation{Words: []string{}}
		if first := step.Moves[0]; !first.Kind.OfNetwork() {
			e.Mover = trace.ProcessName(first.Process)
		}
		for _, m := range step.Moves {
			if m.Received != nil {
				e.Words = append(e.Words, m.Received.Message.String()+" from "+trace.ProcessName(m.Received.From))
			} else if !m.Kind.OfNetwork() {
				e.Words = append(e.Words, m.Action)
			}
			for _, sent := range m.Sent {
				e.Words = append(e.Words, sent.Message.String()+" to ")
			}
		}
		for _, v := range step.Changed {
			e.Words = append(e.Words, v.Name)
		}
		all = append(all, e)
	}
	return string(must(json.Marshal(all)))
}

func testTheCurrentStepIsInView(t *testing.T, browser context.Context) {
	premises := raft()
	for i := range 12 {
		premise := system.Reason{Text: fmt.Sprint("some_premise_of_the_condition(", i, ")"), True: true}
		premises.Reasons = append([]system.Reason{premise}, premises.Reasons...)
	}
	for name, trace := range map[string]*counterexamples.Trace{
		"raft":             raft(),
		"twelve processes": ringOfTwelve(t),
		"lock step":        flooding(t, "synchronous", 2),
		"a loop":           read(stored()),
		"outages":          read(stored2()),
		"a refinement":     read(storedRefinement()),
		"many premises":    premises,
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, browser, trace, "")
			for _, w := range []window{laptop, halfPane, phone} {
				p.resize(w)
				p.want(fmt.Sprintf(`/* %v */ faultsOfRun(%s).join("; ")`, w, expectations(trace)), "")
			}
		})
	}
}

func testHeadingsStayWhileScrolling(t *testing.T, browser context.Context) {
	p := open(t, browser, ringOfTwelve(t), "")
	p.resize(phone)
	p.want(`void all("#diagram")[0].scrollTo(5000, 5000)`, "undefined")
	const inView = `all("#heads text, #numbers .number").filter(inView).map((e) => e.textContent)`
	p.await(inView + `.includes("11")`)
	p.want(`["Node[0]", "Node[11]", "0"].map((text) => `+inView+`.includes(text))`, "false,true,false")
}

func testTheTopologyIsLegible(t *testing.T, browser context.Context) {
	const tab = "#tabs [aria-controls=network]"
	t.Run("with twelve nodes", func(t *testing.T) {
		p := open(t, browser, ringOfTwelve(t), "11")
		p.click(tab)
		for _, w := range []window{laptop, phone} {
			p.resize(w)
			p.want(`all("#topology text").filter((text) => text.getBoundingClientRect().height < 11).length`, "0")
			p.want(`overprinted("#topology .node, #topology .label rect").length`, "0")
			p.want(`all("#topology text").filter((text) => text.textContent.startsWith("holds = ")).length`, "12")
			p.want(`all("#topology .moved text").filter(inView).map((text) => text.textContent).slice(0, 2)`,
				"Node[11],holds = true")
		}
	})
	t.Run("with many messages", func(t *testing.T) {
		trace := flooding(t, "fifo", 12)
		p := open(t, browser, trace, "")
		p.click(tab)
		for _, state := range trace.States() {
			links := map[[2]int]bool{}
			for _, e := range state.Messages {
				links[[2]int{e.From, e.To}] = true
			}
			p.want(`[overprinted("#topology .node, #topology .label rect").length, all("#traffic tr").length]`,
				fmt.Sprint("0,", len(links)))
			p.want(`all("#next")[0].click() ?? all("#topology .label").length > 0`, "true")
		}
	})
	t.Run("with a global at fault", func(t *testing.T) {
		p := open(t, browser, raft(), "6")
		p.click(tab)
		p.shows("#remarks div", "leaders = [none, 1, none]")
	})
}

func testTheViolatedLineIsShown(t *testing.T, browser context.Context) {
	trace := raft()
	const condition = "invariant imported: false"
	library := system.Source{Name: "lib.mc", Text: strings.Repeat("//\n", 200) + condition + strings.Repeat("\n", 99)}
	imported := *trace
	imported.Sources = append(imported.Sources, library)
	imported.Reasons = []system.Reason{{Text: "false", At: system.Position{File: library.Name, Line: 201}}}

	const blamed = `all("#source .blamed").filter(inView).map((line) => line.dataset.line)`
	p := open(t, browser, trace, "6")
	p.want(blamed, "79")
	p = open(t, browser, &imported, "5")
	p.want(`all("#source .current").filter(inView).map((line) => line.dataset.line)`, "75")
	p.press(kb.End)
	p.want(blamed, "201")
	p.shows("#files [aria-pressed=true], #source .blamed", "lib.mc|"+condition)

	p.press("k")
	p.resize(phone)
	p.click("#explanation .decides .place")
	p.want(blamed, "201")
}
