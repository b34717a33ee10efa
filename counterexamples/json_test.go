package counterexamples_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

var formats = []string{".json", ".itf.json", ".svg", ".mmd", ".html", ".txt"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stored returns a version 1 file that uses every kind of move, fate and value.
func stored() string {
	return strings.ReplaceAll(string(must(os.ReadFile("testdata/version1.json"))), "\r\n", "\n")
}

func read(text string) *counterexamples.Trace {
	return must(counterexamples.Read(strings.NewReader(text)))
}

func render(t testing.TB, trace *counterexamples.Trace, suffix string) string {
	t.Helper()
	var out strings.Builder
	if err := must(counterexamples.RendererFor("run"+suffix))(&out, trace); err != nil {
		t.Fatalf("%s: %v", suffix, err)
	}
	return out.String()
}

func text(t testing.TB, trace *counterexamples.Trace, options counterexamples.TextOptions) string {
	t.Helper()
	var out strings.Builder
	if err := counterexamples.WriteText(&out, trace, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantParts(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("missing %q in:\n%s", part, got)
		}
	}
}

func parsed(text string) (value any) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

func TestVersionOneOpensAndLosesNothing(t *testing.T) {
	if again := render(t, read(stored()), ".json"); !reflect.DeepEqual(parsed(again), parsed(stored())) {
		t.Errorf("written back as:\n%s", again)
	}
}

func TestFilesOpenHoweverTheyWereSaved(t *testing.T) {
	want := read(stored())
	for name, saved := range map[string]string{
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(stored(), "\n", "\r\n"),
		"UTF-16":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(stored())),
		"no last newline": strings.TrimSpace(stored()),
		"unknown field":   strings.Replace(stored(), `"spec"`, `"note": [1], "spec"`, 1),
	} {
		if !reflect.DeepEqual(read(saved), want) {
			t.Errorf("%s: read differently", name)
		}
	}
}

func TestGrowingLinksKeepFilesSmall(t *testing.T) {
	for _, received := range []int{0, 1} {
		trace := counting(200)
		var queue []system.Value
		for i := range trace.Steps {
			queue = append(queue[min(received, len(queue)):], system.IntValue(int64(i)), system.IntValue(int64(-i)))
			trace.Steps[i].Links = []counterexamples.Link{{From: 2, To: 2, Messages: queue}}
		}
		saved := render(t, trace, ".json")
		if without := len(render(t, counting(200), ".json")); len(saved) > without {
			t.Errorf("%d bytes, against %d with short links", len(saved), without)
		}
		if !reflect.DeepEqual(read(saved).Steps, trace.Steps) {
			t.Error("the steps came back changed")
		}
	}
}

func TestLargeIntegersSurvive(t *testing.T) {
	const large = "-9223372036854775807"
	trace := read(strings.Replace(stored(), `"N": 3`, `"N": `+large, 1))
	wantParts(t, render(t, trace, ".json"), large)
	wantParts(t, render(t, trace, ".itf.json"), `"#bigint": "`+large+`"`)
}

func TestDamagedFilesNameTheirProblem(t *testing.T) {
	edit := func(old, with string) string { return strings.Replace(stored(), old, with, 1) }
	for _, c := range []struct{ file, want string }{
		{" \n", "empty"},
		{stored()[:400], "line 7: unexpected end"},
		{stored() + "}", "after top-level value"},
		{"[]", "a trace cannot be a JSON array"},
		{"null", "not a trace"},
		{render(t, read(stored()), ".itf.json"), "ITF"},
		{edit(`"version": 1`, `"version": 3`), "version 3"},
		{edit(`"version": 1,`, ``), "no version"},
		{edit(`"steps"`, `"stops"`), `lacks "start" or "steps"`},
		{edit(`"loop": 4`, `"loop": 7`), "returns to state 7"},
		{edit(`"loop": 4`, `"loop": -1`), "returns to state -1"},
		{edit(`"loop": 4`, `"loop": null`), "disagree"},
		{edit(`"loop": 4`, `"loop": "4"`), "loop cannot be a JSON string"},
		{edit(`"loop": 4`, `"loop": 4, "counts_from": 9`), "counts from state 9"},
		{edit(`[0, 1]`, `[0, 3]`), "do not exist"},
		{edit(`"Node[1]", "Node[2]"]`, `"Node[1]", "Node[1]"]`), "two processes"},
		{edit(`"order": [],`, `"order": [], "order": 1,`), "two variables"},
		{edit(`{"process": "Node[0]"`, `{"process": "Node[9]"`), `step 1: there is no process "Node[9]"`},
		{edit(`"Node[1].chief": 0`, `"x": 0`), `step 2: the start has no variable "x"`},
		{edit(`"kind": "restart"`, `"kind": "nap"`), "no kind of move"},
		{
			edit(`"kind": "restart"`, `"kind": "restart", "aborted": true`),
			"step 5: it follows a step that did not finish",
		},
		{edit(`"messages": []`, `"drop": 1, "keep": 1, "messages": []`), "step 2: a link keeps messages"},
		{edit(`"messages": []`, `"drop": -1, "keep": 1, "messages": []`), "step 2: a link keeps messages"},
		{edit(`"fate": "lost"`, `"fate": "late"`), "no fate"},
		{edit(`"N": 3`, `"N": 3.5`), "not a 64-bit integer"},
		{edit(`"keys": [1, 2]`, `"keys": [1]`), "as many"},
		{edit(`"N": 3`, `"N": `+strings.Repeat("[", 500)+strings.Repeat("]", 500)), "nests"},
		{strings.Repeat("[", 1_000_000), "depth"},
	} {
		_, err := counterexamples.Read(strings.NewReader(c.file))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

// FuzzRead checks that whatever opens can be drawn, and saved so that it opens again.
func FuzzRead(f *testing.F) {
	for _, file := range []string{stored(), stored2(), storedRefinement(), storedHistory()} {
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(file)); err != nil {
			f.Fatal(err)
		}
		f.Add(compact.String())
	}
	f.Add(`{"format":"mc-trace","version":1,"start":{},"steps":[]}`)
	f.Add(`{"format":"mc-trace","version":1,"start":{"aborted":true},"steps":[],"ending":"fails"}`)
	f.Add(`{"format":"mc-trace","version":1,"processes":["a"],
		"start":{"faulty":["top-level"],"variables":{"x":[]}},"loop":0,"ending":"loops",
		"steps":[{"process":"a","kind":"receive","message":{"from":"top-level","to":"a","value":1},
		"changed":{"x":{"fields":{"item":1}}}}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		trace, err := counterexamples.Read(strings.NewReader(file))
		if err != nil {
			return
		}
		for _, suffix := range formats {
			render(t, trace, suffix)
		}
		for _, width := range []int{20, 200} {
			options := counterexamples.TextOptions{Lanes: true, Width: width}
			if err := counterexamples.WriteText(io.Discard, trace, options); err != nil {
				t.Fatal(err)
			}
		}
		saved := render(t, trace, ".json")
		if again := render(t, read(saved), ".json"); again != saved {
			t.Errorf("saved as\n%s\nand then as\n%s", saved, again)
		}
	})
}
