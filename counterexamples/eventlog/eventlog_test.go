package eventlog_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

const spec = `
type Note = enum { Prepare(ballot: int), Stop }
message Vote(term: int)
var up = true
var note: Note? = none
var pair: (int, string) = (0, "a")
var votes: map[Node]Vote = [:]
var seen: set[int] = {}
var row: [bool]int = [0, 0]
process Node[2] {
    var role: enum { Idle, Leader } = Idle
    action stand(q in Node) { send Vote(1) to q }
    on Vote {}
}
`

func vocabulary(t testing.TB) *eventlog.Vocabulary {
	parsed, err := lang.Parse("spec.mc", spec)
	if err != nil {
		t.Fatal(err)
	}
	instances, err := parsed.Instances(lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	sys, err := instances[0].System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return eventlog.NewVocabulary(sys.Info(), sys.(system.Loggable).Schema())
}

// describe spells the events of a log without their places, or its error.
func describe(v *eventlog.Vocabulary, name, text string) (string, error) {
	var words []string
	for reader := v.NewReader(name, strings.NewReader(text)); ; {
		event, err := reader.Next()
		if err == io.EOF {
			return strings.Join(words, " "), nil
		} else if err != nil {
			return "", err
		}
		if event.Action != "" {
			words = append(words, fmt.Sprint(event.Process, ":", event.Action))
		}
		for _, entry := range append(event.Arguments, event.State...) {
			words = append(words, fmt.Sprint(entry.Name, "=", entry.Readings[0]))
		}
	}
}

func TestLogsAsProgramsWriteThemReadAlike(t *testing.T) {
	const clean = `{"process":"Node[1]","action":"stand","arguments":{"q":0},"state":{"up":true,"role":"Idle"}}
{"process":"Node[0]","action":"Vote","arguments":{"term":1000}}
`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	v := vocabulary(t)
	for name, text := range map[string]string{
		"clean":         clean,
		"CRLF":          replaced("\n", "\r\n"),
		"marks":         "\uFEFF" + replaced("\n", "\n\uFEFF"),
		"UTF-16":        utf16,
		"blank lines":   "\n" + replaced("\n", " \n\t\n"),
		"no last end":   strings.TrimSpace(clean),
		"other fields":  replaced(`{"process"`, "{\"t\":1.5,\"t\":{\"state\":[]},\"State\":\"\xff\",\"process\""),
		"other lines":   `{"msg":"listening"}` + "\n" + clean,
		"strings":       replaced("1000", `"1000"`, "true", `"true"`, `"q":0`, `"q":"Node[0]"`),
		"floats":        replaced("1000", "1e+03", `"q":0`, `"q":0.0`),
		"null":          replaced("1000}", `1000},"state":null`),
		"capitals":      replaced("process", "Process", "action", "ACTION", "arguments", "Arguments", "state", "State"),
		"some capitals": replaced("state", "State"),
		"both cases":    replaced(`{"process"`, `{"Action":"POST","process"`),
		"empty names":   `{"msg":"hi","process":"","action":"","State":"up"}` + "\n" + clean,
		"a group twice": replaced(`true,"role"`, `true},"state":{"role"`),
	} {
		got, err := describe(v, "log", text)
		if want := "1:stand q=0 up=true role=Idle 0:Vote term=1000"; got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestValuesAreReadByTheirTypes(t *testing.T) {
	v := vocabulary(t)
	for text, want := range map[string]string{
		`"note":null`:                     "note=none",
		`"note":"Stop"`:                   "note=Stop",
		`"note":{"Prepare":{"ballot":3}}`: "note=Prepare(ballot: 3)",
		`"pair":[9007199254740993,"b"]`:   `pair=(9007199254740993, "b")`,
		`"votes":{"Node[1]":{"term":2}}`:  "votes=[1: Vote(term: 2)]",
		`"votes":[[1,{"term":2}]]`:        "votes=[1: Vote(term: 2)]",
		`"seen":null`:                     "seen={}",
		`"row":{"true":1,"false":2}`:      "row=[true: 1, false: 2]",
		`"Node[1].role":"Leader"`:         "Node[1].role=Leader",
	} {
		if got, err := describe(v, "log", `{"state":{`+text+`}}`); got != want || err != nil {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}

func TestASetFitsInAnyOrder(t *testing.T) {
	v := vocabulary(t)
	actual := system.Value{Kind: system.Set, Items: []system.Value{system.IntValue(1), system.IntValue(2)}}
	for text, want := range map[string]bool{"2,1": true, "1,2,1": true, "1,1": false, "1": false, "1,2,3": false} {
		event, err := v.NewReader("log", strings.NewReader(`{"state":{"seen":[`+text+`]}}`)).Next()
		if err != nil || event.State[0].Fits(actual, 0) != want {
			t.Errorf("%s: want %v, %v", text, want, err)
		}
	}
}

func TestABadLineGetsItsPlaceAndCause(t *testing.T) {
	v := vocabulary(t)
	for text, want := range map[string]string{
		`panic: oops`:                           "expected a JSON object",
		`{"action":"stand"`:                     "cut short",
		`{"action":stand}`:                      "not JSON",
		`{} {}`:                                 "a line of its own",
		`{"process":1}`:                         "process: expected a name",
		`{"state":"up"}`:                        "state: expected an object",
		`{"process":"Node[2]"}`:                 `no process "Node[2]"`,
		`{"process":"Node"}`:                    `such as "Node[0]"`,
		`{"arguments":{"from":1}}`:              `no process 1; give a name such as "Node[1]"`,
		`{"State":{"upp":true}}`:                `no variable "upp"`,
		`{"action":"stnd"}`:                     `did you mean "stand"`,
		`{"action":"stand","action":"Vote"}`:    "given twice",
		`{"action":"init"}`:                     "must come before",
		`{"action":"Vote","arguments":{"q":1}}`: `Vote has no argument "q"`,
		`{"process":"top-level","state":{"role":"Idle"}}`: `as in "Node[0].role"`,
		`{"state":{"role":"leader"}}`:                     `did you mean "Leader"`,
		`{"state":{"seen":[1.5]}}`:                        "a whole number",
		`{"state":{"seen":[9223372036854775808]}}`:        "within 64 bits",
		`{"state":{"seen":[null]}}`:                       "but found null",
		`{"state":{"note":"Prepare"}}`:                    "ballot is missing",
		`{"state":{"votes":{"0":{"term":1,"by":2}}}}`:     `no field "by"`,
		`{"state":{"pair":[1]}}`:                          "an array of 2",
	} {
		_, err := describe(v, "log", "{}\n\n"+text)
		if bad, is := errors.AsType[*eventlog.Error](
			err,
		); !is || bad.At.Line != 3 ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if _, err := describe(v, "log", `{"proc":"Node[0]"}`); err == nil {
		t.Error("a log without any event passes")
	}
}

func TestAReaderNamesTheFieldsThatItIgnores(t *testing.T) {
	reader := vocabulary(t).NewReader("log", strings.NewReader(`{"msg":"","action":""}
{"msg":"hi","Action":"stand","args":{"q":1}}`))
	event, err := reader.Next()
	if err != nil || event.At.Line != 2 || strings.Join(reader.Ignored(), " ") != "msg args" {
		t.Errorf("got %v, %v, %q", event, err, reader.Ignored())
	}
}

func TestAnEventWithTooManyValuesIsRefused(t *testing.T) {
	state := `{"seen":[` + strings.Repeat("1,", 1<<19) + `1]}`
	logs := map[string]string{"log": `{"state":` + state + `}`, "a.itf.json": `{"states":[` + state + `]}`}
	for name, text := range logs {
		_, err := describe(vocabulary(t), name, text)
		if !strings.Contains(fmt.Sprint(err), ":1: the event has more than") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestITFHasALineForEachState(t *testing.T) {
	const file = `{
  "params": ["N"],
  "states": [
    {"#meta": {"index": 0}, "N": 2, "note": {"tag": "None", "value": {}}},

    {"note": {"tag": "Some", "value": {"tag": "Prepare", "value": {"ballot": {"#bigint": "3"}}}},
     "row": {"#map": [[true, 1], [false, 2]]}, "seen": {"#set": [4]}}
  ]
}`
	v := vocabulary(t)
	got, err := describe(v, "a.itf.json", file)
	if want := "note=none note=Prepare(ballot: 3) row=[true: 1, false: 2] seen={4}"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for text, want := range map[string]string{
		strings.Replace(file, "seen", "scene", 1): `a.itf.json:6: the spec has no variable "scene"`,
		strings.TrimSuffix(file, "}"):             "cut short",
		file + file:                               "more follows",
		`{"#meta": {"omitted": "x"}}`:             "only the end",
		`{"vars": []}`:                            `no "states"`,
	} {
		if _, err := describe(v, "a.itf.json", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzReader(f *testing.F) {
	v := vocabulary(f)
	f.Add(`{"process":"Node[1]","arguments":{"q":0},"state":{"note":{"Prepare":{"ballot":3}}}}`)
	f.Add(`{"state":{"votes":[[1,{"term":2}]]}}`)
	f.Add(`{"states":[{"row":{"#map":[[true,1]]}},{"mbt::actionTaken":"stand","mc::network":[]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"log", "log.itf.json"} {
			_, err := describe(v, name, text)
			if _, placed := errors.AsType[*eventlog.Error](err); err != nil && !placed {
				t.Errorf("an error without a place: %v", err)
			}
		}
	})
}
