package counterexamples_test

import (
	"context"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
)

// The viewer's tests share one browser, which is slow to start.
func TestViewer(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(*testing.T, context.Context){
		"shows the run":                  testTheRunIsShown,
		"keeps the current step in view": testTheCurrentStepIsInView,
		"keeps its headings":             testHeadingsStayWhileScrolling,
		"has a legible topology":         testTheTopologyIsLegible,
		"shows the violated line":        testTheViolatedLineIsShown,
		"works by keyboard":              testKeysScrollOrStep,
		"lets text be selected":          testSelectingTextKeepsTheStep,
		"has the step in its address":    testTheAddressFollowsTheStep,
		"raises epochs in each lap":      testEpochsRiseInEachLap,
		"works in a sandboxed frame":     testInASandboxedFrame,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func testKeysScrollOrStep(t *testing.T, browser context.Context) {
	p := open(t, browser, raft(), "5")
	p.click("#next")
	p.press(kb.Enter)
	p.want(`[document.activeElement.id, document.activeElement.ariaDisabled, location.hash]`, "next,true,#6")
	p.press(kb.ArrowUp)
	p.shows("#position", "5 / 6")

	p.want(`(all("#source")[0].focus(), all("#source")[0].scrollTop = 0)`, "0")
	p.press(kb.ArrowDown)
	p.await(`all("#source")[0].scrollTop > 0`)
	p.shows("#position", "5 / 6")
	p.press("k", kb.Escape, kb.ArrowUp)
	p.shows("#position", "3 / 6")

	p.click("#help")
	p.want(`all("#legend")[0].innerText.includes("a crash") && all("#legend")[0].checkVisibility()`, "true")
	p.press(kb.Escape)
	p.want(`all("#legend")[0].checkVisibility()`, "false")
}

func testSelectingTextKeepsTheStep(t *testing.T, browser context.Context) {
	p := open(t, browser, raft(), "1")
	const line = `all("#layers [data-step='2'] .change")[0].getBoundingClientRect()`
	corner := must(chromedp.Run(p.ctx, chromedp.Evaluate[[]float64]("["+line+".left, "+line+".top]")))
	x, y := corner[0]+30, corner[1]+6
	left := chromedp.ButtonLeft
	stays := func() {
		t.Helper()
		p.want(`await new Promise((wake) => setTimeout(wake, 400, getSelection().isCollapsed))`, "false")
		p.shows("#position", "1 / 6")
	}
	p.do(chromedp.MouseEvent("mousePressed", x, y, left, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", x+60, y, left),
		chromedp.MouseEvent("mouseReleased", x+60, y, left, chromedp.ClickCount(1)))
	stays()
	p.want(`getSelection().empty()`, "undefined")
	p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	stays()
	p.do(chromedp.MouseClickXY(x+70, y))
	p.await(`location.hash === "#2"`)
}

func testTheAddressFollowsTheStep(t *testing.T, browser context.Context) {
	p := open(t, browser, counting(300).End("time ran out"), "250")
	p.shows("#position, #variables ins", "250 / 300|250")
	entries := must(chromedp.Run(p.ctx, chromedp.Evaluate[int]("history.length")))
	p.press("j", "j", "j")
	p.await(`location.hash === "#253"`)
	p.want("history.length", fmt.Sprint(entries))
	for _, c := range [][2]string{{"999", "300"}, {"nonsense", "100"}, {"120-lap3", "120"}, {"7", "100"}} {
		p.want(`location.hash = "`+c[0]+`"`, c[0])
		p.await(`all("#position")[0].textContent === "` + c[1] + ` / 300"`)
	}
	p.press(kb.PageDown)
	p.await(`location.hash === "#110"`)
	p.do(chromedp.Reload())
	p.shows("#position", "110 / 300")
}

// The later laps of a loop must read like the steps of a run that really goes on.
func testEpochsRiseInEachLap(t *testing.T, browser context.Context) {
	sys := compile(t, `
message Tick(at: epoch, count: 0..9)
process P {
    var clock: epoch = 0
    var recent: set[epoch] = {}
    init { send Tick(clock, 7) to self }
    on Tick(at, count) { clock = at + 3; recent = {at, clock}; send Tick(clock, count) to self }
}`, lang.Setting{})
	const shown = `all("#caption, #state").map((pane) => pane.textContent)`
	p := open(t, browser, walk(t, sys, atRandom(1, 7)), "")
	var want []string
	for range 8 {
		want = append(want, must(chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+shown+")"))))
		p.press("j")
	}
	wantParts(t, want[7], "receives Tick(at: 18, count: 7)")

	loop := walk(t, sys, atRandom(1, 3))
	loop.Ending, loop.Loop = counterexamples.Loops, 1
	p = open(t, browser, loop, "")
	for _, text := range want {
		p.want(shown, text)
		p.press("j")
	}
	p.await(`location.hash === "#2-lap4"`)
	p.want(`all("#layers")[0].textContent.includes("at:")`, "false")
	p = open(t, browser, loop, "2-lap3")
	p.want(shown, want[6])
	p.press("k")
	p.want(shown, want[5])
}

// The frame's scripts cannot be reached from outside, so a second script reports from within.
func testInASandboxedFrame(t *testing.T, browser context.Context) {
	const reporter = `<script type="module">
		addEventListener("error", (event) => parent.postMessage(event.message, "*"));
		addEventListener("message", () => {
			document.getElementById("next").click();
			parent.postMessage(document.getElementById("position").textContent, "*");
		});
	</script>`
	p := openHTML(t, browser, `<!DOCTYPE html><body style="padding-top: 2000px">
		<script>reports = []; addEventListener("message", (event) => reports.push(event.data))</script>
		<iframe sandbox="allow-scripts" width="700" height="550" srcdoc="`+
		html.EscapeString(render(t, raft(), ".html")+reporter)+`"></iframe>`, "")
	p.want(`frames[0].postMessage({step: 4}, "*")`, "undefined")
	p.await(`reports.length > 0`)
	p.want(`[reports, scrollY, document.activeElement.tagName]`, "5 / 6,0,BODY")
}

func testTheRunIsShown(t *testing.T, browser context.Context) {
	t.Run("steps by key and click", func(t *testing.T) {
		p := open(t, browser, read(stored()), "")
		p.shows("#position, #variables .changed", "0 / 6")
		p.press(kb.ArrowRight)
		p.shows("#variables ins", "1|0|0")
		p.shows("#mail th, #mail td", "Node[0] → Node[1]|Claim(term: 1)")
		p.click("#tabs [aria-controls=network]")
		p.shows("#topology .moved .change, #topology .label title", "chief = 0|Claim(term: 1)")
		p.click("#tabs [aria-controls=state]")
		p.shows("#source .current", "action claim")
		p.click("#next")
		p.shows("#variables .harm, #source .current", "Node[1] (down)|on Claim")
		p.press(kb.End)
		p.shows("#position, #mail td, #source .blamed", "6 / 6|temporal settles")
		p.press("j")
		p.shows("#position", "5 / 6, lap 2")
		p.press(kb.Home, kb.ArrowLeft)
		p.shows("#position", "0 / 6")
		p.click("#layers [data-step='3'] circle")
		p.shows("#position, #caption .head", "3 / 6|Node[0]  receives Ack from Node[1] handover.mc:4")
	})

	t.Run("keeps markup as text", func(t *testing.T) {
		p := open(t, browser, withMarkup(), "1")
		p.want(`[document.images.length, document.scripts.length]`, "0,2")
		p.click("#tabs [aria-controls=network]")
		for _, id := range strings.Fields("explanation caption variables mail topology source heads run") {
			p.want(`document.getElementById("`+id+`").textContent.includes("<img src=x")`, "true")
		}
	})

	t.Run("marks entries, fields and outages", func(t *testing.T) {
		p := open(t, browser, read(stored2()), "3")
		p.shows("#variables del", "\"old\": (0, false)|1|\"אב\"\u200e|1")
		p.shows("#variables ins", "2|\"new\": (0, false)|\"גד\"\u200e|2")
		p.shows("#mail .outage", "the network is split: Node[0] | Node[1], Node[2]")
		p.click("#tabs [aria-controls=network]")
		p.shows("#topology .side-2 .name", "Node[1]|Node[2]")
		p.click("#tabs [aria-controls=state]")
		p.press(kb.End)
		p.shows("#variables ins", "Accept(ballot: 2, tag: false)|1: {}")
		p.shows("#mail .outage", "the link between Node[0] and Node[2] has failed")
	})

	t.Run("keeps the signs of changed numbers legible", func(t *testing.T) {
		sys := compile(t, `
var x: int = -1
var pair: (int, int)? = (-3, -4)
action fall { x -= 1; pair = none }`, lang.Setting{})
		p := open(t, browser, walk(t, sys, atRandom(1, 1)), "1")
		p.shows("#variables td", "-1 -2|(-3, -4) none")
		const struck = `all("#variables *").filter((e) => getComputedStyle(e).textDecorationLine === "line-through")`
		p.want(struck+`.map((e) => e.textContent).join("")`, "1(3, 4)")
	})

	t.Run("follows the abstract system", func(t *testing.T) {
		p := open(t, browser, read(storedRefinement()), "1")
		p.shows("#abstract td, #comparison .current", "false|0")
		p.press(kb.ArrowRight)
		p.shows("#comparison .current td:nth-child(3), #abstract .changed", "Door unlock|Door swing|true|1")
		p.click("#comparison tr.harm")
		p.await(`location.hash === "#3"`)
		p.shows("#position, #abstract .changed", "3 / 3|0")
	})

	t.Run("goes to the steps of a call", func(t *testing.T) {
		p := open(t, browser, read(storedHistory()), "")
		p.shows("#calls .harm text", `Getter get() → "old"|not in the order`)
		p.want(`document.querySelectorAll("#layers .bar").length`, "3")
		p.click(`#calls [data-step="2"]`)
		p.shows("#position, #comparison tr.current td:first-child", "2 / 4|2nd")
	})

	for name, file := range map[string]string{"refinement": storedRefinement(), "history": storedHistory()} {
		t.Run("keeps markup as text in a "+name, func(t *testing.T) {
			p := open(t, browser, comparedWithMarkup(file), "2")
			p.want(`[document.images.length, document.scripts.length]`, "0,2")
			p.want(`document.getElementById("comparison").textContent.includes("<img src=x")`, "true")
		})
	}

	t.Run("lays out only what is near in a long run", func(t *testing.T) {
		p := open(t, browser, counting(5000), "2500")
		p.shows("#variables ins", "2500")
		p.press(kb.End)
		p.shows("#variables ins", "5000")
		p.want(`all("#layers circle, #numbers div").length < 200`, "true")
		p.want(`document.getElementById("layers").textContent.includes("4999 → 5000")`, "true")
	})

	t.Run("keeps markup as text in the names of files", func(t *testing.T) {
		trace := read(strings.ReplaceAll(stored(), "handover.mc", `\"><img src=x>.mc`))
		p := open(t, browser, trace, "1")
		p.shows("img, #files, #explanation .decides .place", `"><img src=x>.mc:6|"><img src=x>.mc`)
	})

	t.Run("opens a run with nothing in it", func(t *testing.T) {
		open(t, browser, &counterexamples.Trace{}, "").shows("#position", "0 / 0")
	})
}
