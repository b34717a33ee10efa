package counterexamples_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// storedRefinement returns a run whose abstract system takes a hidden step, and cannot follow the last one.
func storedRefinement() string { return string(must(os.ReadFile("testdata/refinement.json"))) }

// storedHistory returns a run with a call that stays open, one within a step, and one that no order explains.
func storedHistory() string { return string(must(os.ReadFile("testdata/history.json"))) }

// comparisonText returns what the text of a trace has after the run.
func comparisonText(t *testing.T, trace *counterexamples.Trace, options counterexamples.TextOptions) string {
	_, after, _ := strings.Cut(text(t, trace, options), "──\n\n")
	return after
}

func TestStoredComparisonsLoseNothing(t *testing.T) {
	for _, file := range []string{storedRefinement(), storedHistory()} {
		if got := render(t, read(file), ".json"); fmt.Sprint(parsed(got)) != fmt.Sprint(parsed(file)) {
			t.Errorf("saved as\n%s", got)
		}
	}
}

func TestTextComparesTheRun(t *testing.T) {
	for file, want := range map[string]string{
		storedRefinement(): `  The steps that Gate sees:
       hinge     Gate
    0  start     start        Door.unlocked = false, Door.angle = 0
       (hidden)  Door unlock  Door.unlocked: false → true
    2  nudge     Door swing   Door.angle: 0 → 1
    3  slam      (no match)   Door.angle: 1 → 0

  What Gate could have done instead:
    Door swing  Door.angle: 1 → 2
`,
		storedHistory(): `  The calls on Cell:
                     step  1  2  3  4
    Putter  put("new")     ├──────────… 1st
    Getter  get() → "new"     │         2nd
    Getter  get() → "old"        ├──┤   not in the order

  The longest order that Cell allows:
         start                           content = "old"
    1st  Putter put("new") (still open)  content = "new"
    2nd  Getter get() → "new"            content = "new"
`,
	} {
		if got := comparisonText(t, read(file), counterexamples.TextOptions{}); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

// overlapping returns a run of so many steps in which B and C take turns to call, each for one step.
// A's call lasts the whole run, and is the one that no order explains.
func overlapping(steps int) *counterexamples.Trace {
	trace := counting(steps)
	trace.Ending = counterexamples.Fails
	h := &system.History{Object: "Counter", Operations: []system.Operation{{Name: "slow", Responded: steps}}}
	for i := 1; i < steps; i++ {
		call := system.Operation{Process: 1 + i%2, Name: fmt.Sprint("quick", i), Invoked: i, Responded: i + 1}
		h.Operations = append(h.Operations, call)
		h.Order = append(h.Order, system.Effect{Operation: i})
	}
	trace.History = h
	return trace
}

func TestComparisonsFitTheTerminalAndLoseNothing(t *testing.T) {
	letters := func(text string) string {
		text = regexp.MustCompile(`(?m)^ *step .*$|[ \n()─├┤│…]`).ReplaceAllString(text, "")
		return string(slices.Sorted(slices.Values([]rune(text))))
	}
	wide := strings.NewReplacer("Door", "扉の名前", "Getter", "読む人の名前")
	for _, file := range []string{storedRefinement(), storedHistory()} {
		for _, trace := range []*counterexamples.Trace{read(file), read(wide.Replace(file))} {
			want := letters(comparisonText(t, trace, counterexamples.TextOptions{Width: 500}))
			for width := 28; width < 80; width++ {
				got := comparisonText(t, trace, counterexamples.TextOptions{Width: width})
				if letters(got) != want || widestLine(got) > width {
					t.Fatalf("at width %d:\n%s", width, got)
				}
			}
		}
	}
}

func widestLine(text string) (most int) {
	for line := range strings.Lines(text) {
		most = max(most, new(runewidth.Condition).StringWidth(line))
	}
	return most
}

// The steps of each call are read back from the picture, however it is broken into panels.
func TestBarsBeginAndEndUnderTheirSteps(t *testing.T) {
	trace := overlapping(120)
	for width := 28; width < 110; width += 3 {
		got := comparisonText(t, trace, counterexamples.TextOptions{Width: width, All: true})
		chart, _, _ := strings.Cut(got, "The longest order")
		var axis, call string
		ends := map[string][]string{}
		for line := range strings.Lines(chart) {
			if strings.Contains(line, "step  ") {
				axis = line
			}
			if name := regexp.MustCompile(`slow|quick\d+`).FindString(line); name != "" {
				call = name
			}
			for column, r := range []rune(line) {
				if r == '├' || r == '┤' {
					step, _, _ := strings.Cut(axis[column:], " ")
					ends[call] = append(ends[call], strings.TrimSpace(step))
				}
			}
		}
		for _, o := range trace.History.Operations {
			if want := []string{strconv.Itoa(o.Invoked), strconv.Itoa(o.Responded)}; !slices.Equal(ends[o.Name], want) {
				t.Fatalf("at width %d, %s lasts %v, want %v:\n%s", width, o.Name, ends[o.Name], want, chart)
			}
		}
		if widestLine(got) > width {
			t.Fatalf("at width %d:\n%s", width, got)
		}
	}
}

func TestALongHistoryKeepsTheCallThatFails(t *testing.T) {
	trace := overlapping(1000)
	got := comparisonText(t, trace, counterexamples.TextOptions{})
	wantParts(t, got, "960 calls left out", "slow()", "not in the order")
	for _, suffix := range []string{".svg", ".html", ".mmd"} {
		wantParts(t, render(t, trace, suffix), "calls left out", "A slow()", "not in the order", "999th")
	}
	wantParts(t, render(t, trace, ".txt"), " 1st", " 2nd", " 3rd", " 4th", " 11th", " 112th", " 121st")
}

func TestEveryFormatComparesTheRun(t *testing.T) {
	for _, suffix := range []string{".svg", ".html", ".mmd", ".itf.json"} {
		wantParts(t, render(t, read(storedRefinement()), suffix), "The steps that Gate sees", "Door unlock (hidden)",
			"(no match)", "What Gate could have done instead", "Door.angle: 1 → 2")
		wantParts(t, render(t, read(storedHistory()), suffix), "The longest order that Cell allows", "(still open)",
			"invokes Cell.get()", "but Cell allows only")
	}
}

func TestMomentsLieOnTheirBarsInOrder(t *testing.T) {
	// The first call to begin takes effect last, so it must wait for the others.
	trace := overlapping(12)
	trace.History.Order = append(trace.History.Order, system.Effect{Operation: 0})
	picture := render(t, trace, ".svg")
	boxes := func(class string) (lefts, rights, middles []int) {
		pattern := `<rect class="` + class + `" x="(\d+)" y="(\d+)" width="(\d+)" height="(1[68])"`
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(picture, -1) {
			number := func(i int) int { return must(strconv.Atoi(match[i])) }
			lefts, rights = append(lefts, number(1)), append(rights, number(1)+number(3))
			middles = append(middles, number(2)+number(4)/2)
		}
		return lefts, rights, middles
	}
	begins, ends, rows := boxes("bar call")
	lefts, rights, middles := boxes("hollow change")
	if len(rows) != 12 || len(middles) != 12 {
		t.Fatalf("%d bars and %d moments for 12 calls", len(rows), len(middles))
	}
	for i, effect := range trace.History.Order {
		bar := effect.Operation
		onBar := middles[i] == rows[bar] && lefts[i] >= begins[bar] && rights[i] <= ends[bar]
		if !onBar || i > 0 && lefts[i] < rights[i-1] {
			t.Errorf("moment %d spans %d..%d, its bar %d..%d", i+1, lefts[i], rights[i], begins[bar], ends[bar])
		}
	}
}

// Mermaid refuses to end a bar that has not begun, and does not draw one that has no end.
func TestMermaidEndsEachBarThatItBegins(t *testing.T) {
	statement := regexp.MustCompile(`(?m)^ +(de)?activate (P\d)$`)
	for _, trace := range []*counterexamples.Trace{read(storedHistory()), overlapping(9), overlapping(1000)} {
		active, bars := map[string]bool{}, 0
		for _, match := range statement.FindAllStringSubmatch(render(t, trace, ".mmd"), -1) {
			begins := match[1] == ""
			if active[match[2]] == begins {
				t.Fatalf("%q comes twice", match[0])
			}
			active[match[2]] = begins
			if begins {
				bars++
			}
		}
		calls := len(trace.History.Operations)
		if active["P0"] || active["P1"] || active["P2"] || bars < min(calls, 40) || bars > calls {
			t.Errorf("%d bars for %d calls, and in the end %v", bars, calls, active)
		}
	}
}

func TestITFTellsAComparisonInItsMetadata(t *testing.T) {
	for _, c := range []struct{ file, name, want string }{
		{storedRefinement(), "abstract-action", "Door unlock (hidden); Door swing"},
		{storedHistory(), "calls", `Getter invokes Cell.get(); Getter responds "new"`},
	} {
		_, states := itfStates(t, render(t, read(c.file), ".itf.json"))
		if got := states[2].(map[string]any)["#meta"].(map[string]any)[c.name]; got != c.want {
			t.Errorf("%s is %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEveryFormatHasTheHeadlineAndTheAdvice(t *testing.T) {
	trace := counting(1)
	trace.Headline, trace.Advice = "no step from here fits", "It need not be reachable."
	for _, suffix := range formats {
		wantParts(t, render(t, trace, suffix), trace.Headline, trace.Advice)
	}
}

// comparedWithMarkup returns a stored comparison with markup and control characters in each kind of text.
func comparedWithMarkup(file string) *counterexamples.Trace {
	var pairs []string
	for _, word := range strings.Fields("hinge Gate Door swing angle Cell Getter get content new") {
		pairs = append(pairs, word, word+markup+`\u001b[2J\u009b\u202e\u0000\uffff\r\nend`)
	}
	return read(strings.NewReplacer(pairs...).Replace(file))
}

func TestMarkupStaysTextInComparisons(t *testing.T) {
	for _, file := range []string{storedRefinement(), storedHistory()} {
		trace := comparedWithMarkup(file)
		wantParts(t, svgText(t, render(t, trace, ".svg")), "</style></text><img")
		wantPlainMermaid(t, trace)
		for _, suffix := range formats {
			got := render(t, trace, suffix)
			if i := strings.IndexAny(got, "\x1b\u009b\u202e\x00\r\uffff"); i >= 0 {
				t.Errorf("%s: a control character survives after %q", suffix, got[max(0, i-60):i])
			}
		}
	}
}
