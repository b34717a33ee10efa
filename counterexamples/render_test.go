package counterexamples_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

func TestFormatsFollowTheFileName(t *testing.T) {
	trace := read(stored())
	for suffix, start := range map[string]string{
		".JSON": "{\n  \"format\"", ".x.ITF.json": "{\n  \"#meta\"", ".svg": "<svg",
		".mmd": "sequenceDiagram", ".html": "<!DOCTYPE", ".txt": "temporal",
	} {
		if got := render(t, trace, suffix); !strings.HasPrefix(got, start) {
			t.Errorf("%s begins %.20q, want %q", suffix, got, start)
		}
	}
	if _, err := counterexamples.RendererFor("run.png"); err == nil || !strings.Contains(err.Error(), ".svg") {
		t.Errorf("run.png: got %v, want the list of formats", err)
	}
}

func TestTextTellsOnlyWhatChanged(t *testing.T) {
	got := text(t, read(stored()), counterexamples.TextOptions{})
	wantParts(t, got,
		"temporal settles is violated", "false: p.chief != none", "for p = 2", "true: p.heard == {}", "handover.mc:2",
		"log[2].term: 0 → 1", "draws coin = true", "to Node[2] (lost)", "(a copy stays)", "never sends Ack to Node[2]",
		"crashes during this move", "is discarded", "restarts", "steps 5 to 6 repeat for ever",
		"A shorter run may exist")
	for _, unwanted := range []string{"log[1]", ".tag", "\x1b"} {
		if strings.Contains(got, unwanted) {
			t.Errorf("found %q in:\n%s", unwanted, got)
		}
	}
}

func TestColourChangesNoText(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9]+m")
	for _, options := range []counterexamples.TextOptions{{}, {Lanes: true}, {Lanes: true, Width: 40}} {
		want := text(t, read(stored()), options)
		options.Color = true
		coloured := text(t, read(stored()), options)
		if got := escapes.ReplaceAllString(coloured, ""); got != want || got == coloured {
			t.Errorf("%+v: got\n%s\nwant, with colours,\n%s", options, got, want)
		}
	}
}

func TestLanesStayInLineWithWideCharacters(t *testing.T) {
	trace := read(strings.ReplaceAll(stored(), "chief", "首領の名前"))
	got := text(t, trace, counterexamples.TextOptions{Lanes: true, Width: 90})
	wantParts(t, got, "─▶✕", "●◀─", "┊")
	cells, columns := runewidth.Condition{}, map[int]bool{}
	for line := range strings.Lines(got) {
		for i, r := range line {
			if strings.ContainsRune("│┊●✕├┤", r) {
				columns[cells.StringWidth(line[:i])] = true
			}
		}
	}
	if len(columns) != 3 {
		t.Errorf("lanes stand in the columns %v, want three:\n%s", columns, got)
	}
}

// counting returns a run in which processes take turns to pass a count on.
func counting(steps int) *counterexamples.Trace {
	trace := &counterexamples.Trace{Processes: []string{"A", "B", "C"}}
	count := func(i int) system.Variable {
		n := system.Binding{Name: "n", Value: system.IntValue(int64(i))}
		return system.Variable{Process: system.TopLevel, Binding: n}
	}
	pass := func(i int) system.Envelope {
		return system.Envelope{From: i % 3, To: (i + 1) % 3, Message: system.Value{Kind: system.Record, Name: "Pass"}}
	}
	for i := range steps + 1 {
		sent := pass(i)
		mover := system.Mover{Process: i % 3, Action: "Pass", Kind: system.Receives}
		step := counterexamples.Step{
			Moves:   []system.Move{{Mover: mover, Sent: []system.Envelope{sent}}},
			Changed: []system.Variable{count(i)},
			Links:   []counterexamples.Link{{From: sent.From, To: sent.To, Messages: []system.Value{sent.Message}}},
		}
		if i == 0 {
			trace.Start = step
			continue
		}
		received := pass(i - 1)
		step.Moves[0].Received = &received
		step.Links = append(step.Links, counterexamples.Link{From: received.From, To: received.To})
		trace.Steps = append(trace.Steps, step)
	}
	return trace
}

func TestLongRunsKeepTheirEndsAndLoopStart(t *testing.T) {
	for _, loop := range []int{0, 1, 40, 41, 42, 90, 500, 960, 961, 999} {
		trace := counting(1000)
		trace.Ending, trace.Loop = counterexamples.Loops, loop
		got := text(t, trace, counterexamples.TextOptions{})
		wantParts(t, got, "n: 0 → 1\n", "n: 999 → 1000\n", "the loop starts here",
			fmt.Sprintf("n: %d → %d\n", loop, loop+1))
		shown := strings.Count(got, "receives")
		total := shown
		for _, gap := range regexp.MustCompile(`(\d+) steps? left out`).FindAllStringSubmatch(got, -1) {
			total += int(parsed(gap[1]).(float64))
		}
		if shown > 200 || total != 1000 {
			t.Errorf("loop %d: %d steps shown, %d accounted for", loop, shown, total)
		}
		wantParts(t, render(t, trace, ".mmd"), "    loop for ever\n", "\n    end\n")
	}
	if all := strings.Count(render(t, counting(1000), ".txt"), "receives"); all != 1000 {
		t.Errorf("a text file has %d of 1000 steps", all)
	}
}

func TestLongCollectionsShowOnlyTheirChange(t *testing.T) {
	collection := func(kind system.ValueKind, from, to int64) []system.Variable {
		v := system.Value{Kind: kind}
		for n := from; n < to; n++ {
			v.Items = append(v.Items, system.IntValue(n))
		}
		return []system.Variable{{Process: system.TopLevel, Binding: system.Binding{Name: "n", Value: v}}}
	}
	for want, change := range map[string][2][]system.Variable{
		"n: {…, 0} → {…, 30}": {collection(system.Set, 0, 30), collection(system.Set, 1, 31)},
		"n: […] → […, 30]":    {collection(system.Seq, 0, 30), collection(system.Seq, 0, 31)},
		"n: [0, …] → […]":     {collection(system.Seq, 0, 30), collection(system.Seq, 1, 30)},
	} {
		trace := counting(1)
		trace.Start.Changed, trace.Steps[0].Changed = change[0], change[1]
		wantParts(t, text(t, trace, counterexamples.TextOptions{}), want)
	}
}

func TestColumnsStandUnderTheirNames(t *testing.T) {
	columns := []counterexamples.Column{{Name: "n * n", Values: []string{"zero", "one", "four"}}}
	got := text(t, counting(2), counterexamples.TextOptions{Columns: columns})
	var offsets []int
	for line := range strings.Lines(got) {
		if at := regexp.MustCompile(`(n \* n|zero|one|four)\n`).FindStringIndex(line); at != nil {
			offsets = append(offsets, at[0])
		}
	}
	if len(offsets) != 4 || slices.Min(offsets) != slices.Max(offsets) {
		t.Errorf("cells at %v in:\n%s", offsets, got)
	}
	wantParts(t, text(t, counting(2), counterexamples.TextOptions{Columns: columns, Lanes: true}), "n * n = four")
}

func TestOneShortVariableAProcessIsShownAsAConfiguration(t *testing.T) {
	sys := compile(t, "process Node[3] {\nvar x: 0..2 = 0\naction up when x < 2 { x += 1 } }", lang.Setting{})
	trace := walk(t, sys, along(t, "", `\[1\]`, `\[2\]`, `\[1\]`))
	wantParts(t, render(t, trace, ".txt"), " 0 0 0\n", " 0 1 0\n", " 0 1 1\n", " 0 2 1\n")
	wantParts(t, render(t, trace, ".svg"), `class="strong change">2<`)
}

func TestNothingIsDimmedOnTheWayToALimit(t *testing.T) {
	sys := compile(t, "var n: 0..1 = 0\nvar m: 0..1 = 0\naction idle { m = 1 }\naction up { n += 2 }", lang.Setting{})
	trace := walk(t, sys, along(t, "", "idle", "up"))
	for kind, dimmed := range map[string]bool{"error": true, "limit": false} {
		narrate(t, sys, func(info *system.Info, narrator system.Narrator) error {
			run, _, err := counterexamples.Replay(t.Context(), info, narrator, trace)
			if err != nil {
				return err
			}
			problem := run.Steps[1].Problems[0]
			property := counterexamples.Property{Name: kind, Kind: kind}
			finding := counterexamples.Finding{Property: property, Headline: problem.Message, At: problem.At}
			got := render(t, must(counterexamples.Build(t.Context(), info, narrator, run, finding)), ".txt")
			if strings.Contains(got, "(1)") != dimmed {
				t.Errorf("%s:\n%s", kind, got)
			}
			return nil
		})
	}
}

// markup would act in every format, if it were not escaped.
const markup = `</script></style></text><img src=x onerror=alert(1)>]]>&amp;'%%{init}%%;#$$`

// withMarkup returns the stored trace with markup and control characters in each
// kind of text.
func withMarkup() *counterexamples.Trace {
	var pairs []string
	for _, word := range []string{
		"handover", "Hasty", "Node", "Claim", "Ack", "claim", "chief", "coin", "slot", "settles", "fifo", "outline",
	} {
		pairs = append(pairs, word, word+markup+`\"\\\u001b[2J\u009b\u202e\u0000\uffff\r\nend`)
	}
	return read(strings.NewReplacer(pairs...).Replace(stored()))
}

func TestControlCharactersAreSpelledOut(t *testing.T) {
	trace := withMarkup()
	columns := []counterexamples.Column{{Name: "\x1b", Values: []string{"\x1b"}}}
	for _, got := range []string{
		text(t, trace, counterexamples.TextOptions{Columns: columns}),
		text(t, trace, counterexamples.TextOptions{Lanes: true}),
		text(t, trace, counterexamples.TextOptions{Lanes: true, Width: 30}),
		render(t, trace, ".svg"), render(t, trace, ".mmd"),
		counterexamples.Describe(trace.Processes, trace.Steps[0].Moves),
	} {
		if i := strings.IndexAny(got, "\x1b\u009b\u202e\x00\r\uffff"); i >= 0 {
			t.Errorf("a control character survives after %q", got[max(0, i-60):i])
		}
	}
}

// svgText parses a picture, and returns its text.
func svgText(t testing.TB, picture string) string {
	t.Helper()
	var all strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(picture)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all.String()
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			all.Write(token)
		case xml.StartElement:
			if !slices.Contains(strings.Fields("svg title style rect g text path circle"), token.Name.Local) {
				t.Errorf("the picture has an element %q", token.Name.Local)
			}
		}
	}
}

func TestMarkupStaysTextInSVG(t *testing.T) {
	wantParts(t, svgText(t, render(t, withMarkup(), ".svg")), markup)
}

func TestTheViewerTakesNoTextForOneOfItsSlots(t *testing.T) {
	trace := counting(1)
	trace.Spec = "${script} ${data} ${heading}"
	wantParts(t, render(t, trace, ".html"), ">"+trace.Spec+"</p>")
}

func TestStyleSheetsNameOnlyColoursOfThePalette(t *testing.T) {
	for _, suffix := range []string{".svg", ".html"} {
		sheet, _, _ := strings.Cut(render(t, counting(1), suffix), "</style>")
		wantParts(t, sheet, ".picture .harm { color: #")
		if unknown := regexp.MustCompile(`\$\{.*?\}`).FindAllString(sheet, -1); unknown != nil {
			t.Errorf("%s: the palette lacks %s", suffix, unknown)
		}
	}
}

func TestArrowsJoinASendToItsReceipt(t *testing.T) {
	picture := render(t, counting(4), ".svg")
	dots := regexp.MustCompile(`<circle cx="(\d+)" cy="(\d+)" r="4" class=""`).FindAllStringSubmatch(picture, -1)
	if len(dots) != 4 {
		t.Fatalf("%d dots for 4 steps", len(dots))
	}
	for i, to := range dots[1:] {
		wantParts(t, picture, fmt.Sprintf(`d="M%[1]s %[2]sQ%[1]s %[2]s %s %s"`, dots[i][1], dots[i][2], to[1], to[2]))
	}
}

func wantPlainMermaid(t *testing.T, trace *counterexamples.Trace) {
	t.Helper()
	statement := regexp.MustCompile(`^(sequenceDiagram|loop for ever|end|(de)?activate P\d|` +
		`(participant P\d as |Note over P\d(,P\d)?: |P\d--?(>>|x)P\d: )([^#;<>%$&"]|#\d+;|<br/>)+)$`)
	for line := range strings.Lines(render(t, trace, ".mmd")) {
		if !statement.MatchString(strings.TrimSpace(line)) {
			t.Errorf("not a plain statement: %s", line)
		}
	}
}

func TestMarkupStaysTextInMermaid(t *testing.T) {
	wantPlainMermaid(t, withMarkup())
	wantParts(t, render(t, read(stored()), ".mmd"), "P0--xP2: Claim(term: 1) lost", "P1->>P0: 3. Ack")
}

func TestMarkupSurvivesJSON(t *testing.T) {
	if trace := withMarkup(); !reflect.DeepEqual(read(render(t, trace, ".json")), trace) {
		t.Error("the trace came back changed")
	}
}

// itfStates checks the rules that strict readers apply, and returns the states.
func itfStates(t testing.TB, file string) (trace map[string]any, states []any) {
	t.Helper()
	var check func(any)
	check = func(value any) {
		switch value := value.(type) {
		case nil, float64:
			t.Errorf("%v is no ITF value", value)
		case []any:
			for _, item := range value {
				check(item)
			}
		case map[string]any:
			if value["tag"] != nil && (len(value) != 2 || value["value"] == nil) {
				t.Errorf("%v has a tag, but is no variant", value)
			}
			for _, item := range value {
				check(item)
			}
		}
	}
	trace = parsed(file).(map[string]any)
	types := trace["#meta"].(map[string]any)["varTypes"].(map[string]any)
	states = trace["states"].([]any)
	for i, state := range states {
		state := state.(map[string]any)
		if index := state["#meta"].(map[string]any)["index"]; index != float64(i) {
			t.Errorf("state %d has the index %v", i, index)
		}
		for _, name := range trace["vars"].([]any) {
			check(state[name.(string)])
			if types[name.(string)] == nil {
				t.Errorf("%s has no type", name)
			}
		}
	}
	return trace, states
}

func TestITFSuitsStrictReaders(t *testing.T) {
	itfStates(t, render(t, withMarkup(), ".itf.json"))
	trace, states := itfStates(t, render(t, read(stored()), ".itf.json"))
	if len(states) != 6 || trace["loop"] != 4.0 {
		t.Errorf("%d states and loop %v; want 6, without the repeated one, and 4", len(states), trace["loop"])
	}
	for _, c := range []struct {
		state      int
		name, want string
	}{
		{0, "N", `{"#bigint": "3"}`},
		{0, "Node[0].chief", `{"tag": "None", "value": {}}`},
		{1, "Node[0].chief", `{"tag": "Some", "value": {"#bigint": "0"}}`},
		{1, "order", `[{"#bigint": "0"}]`},
		{1, "log", `{"#map": [[{"#bigint": "1"}, {"term": {"#bigint": "0"}, "tag_": false}],
			[{"#bigint": "2"}, {"term": {"#bigint": "1"}, "tag_": false}]]}`},
		{2, "mc::network", `[{"from": "Node[1]", "to": "Node[0]", "message": {"tag": "Ack", "value": {}}}]`},
		{2, "mc::faulty", `{"#set": ["Node[1]"]}`},
		{3, "Node[0].heard", `{"#set": [{"#bigint": "1"}]}`},
	} {
		if got := states[c.state].(map[string]any)[c.name]; !reflect.DeepEqual(got, parsed(c.want)) {
			t.Errorf("state %d, %s: got %v, want %s", c.state, c.name, got, c.want)
		}
	}
	types := trace["#meta"].(map[string]any)["varTypes"].(map[string]any)
	if got, want := types["log"], "(Int -> { term: Int, tag_: Bool })"; got != want {
		t.Errorf("log has the type %v, want %s", got, want)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsAreReported(t *testing.T) {
	for _, suffix := range formats {
		err := must(counterexamples.RendererFor(suffix))(fullDisk{}, read(stored()))
		if !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", suffix, err)
		}
	}
}

func TestMailToAFaultyProcessSaysWhatIsWrongWithIt(t *testing.T) {
	crash := system.Move{Mover: system.Mover{Process: 1, Kind: system.Starts}, Crashed: true}
	forged := system.Move{
		Mover: system.Mover{Kind: system.Receives}, Received: &system.Envelope{From: 2, Delivery: system.Forged},
	}
	for _, c := range []struct {
		faults string
		moves  []system.Move
		want   []string
	}{
		{"dead=2", nil, []string{"B, C (discarded: receiver down)"}},
		{"byzantine=2", nil, []string{"B, C (discarded: receiver byzantine)"}},
		{"crash=1,byzantine=1", []system.Move{crash},
			[]string{"B (discarded: receiver down)", "C (discarded: receiver byzantine)"}},
		{"dead=1,byzantine=1", nil, []string{"B, C (discarded: receiver faulty)"}},
		{"dead=1,byzantine=2", []system.Move{forged},
			[]string{"B (discarded: receiver faulty)", "C (discarded: receiver byzantine)"}},
	} {
		broadcast := system.Move{Sent: []system.Envelope{
			{To: 1, Delivery: system.Discarded}, {To: 2, Delivery: system.Discarded},
		}}
		trace := &counterexamples.Trace{
			Processes: []string{"A", "B", "C"}, Assumptions: system.Assumptions{Faults: c.faults},
			Start: counterexamples.Step{Moves: append(c.moves, broadcast), Faulty: []int{1, 2}},
		}
		for _, suffix := range []string{".txt", ".html"} {
			wantParts(t, render(t, trace, suffix), c.want...)
		}
	}
}
