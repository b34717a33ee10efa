package service_test

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/cmd/playground/internal/service"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/properties"
)

// A page is the other end of a running service.
type page struct {
	t                 *testing.T
	requests, replies chan []byte
	progress          []service.Progress
}

func (p *page) Receive() ([]byte, error) {
	if request, open := <-p.requests; open {
		return request, nil
	}
	return nil, io.EOF
}

func (p *page) Send(message []byte) error {
	p.replies <- message
	return nil
}

func (*page) Waiting() bool { return false }

func open(t *testing.T) *page {
	p := &page{t: t, requests: make(chan []byte), replies: make(chan []byte)}
	ended := make(chan error)
	go func() { ended <- service.Serve(t.Context(), p) }()
	t.Cleanup(func() {
		close(p.requests)
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return p
}

// try returns the answer to a request, or its error.
func try[Answer any](p *page, method string, argument any) (Answer, string) {
	request, err := json.Marshal(map[string]any{"id": 7, "method": method, "argument": argument})
	if err != nil {
		p.t.Fatal(err)
	}
	p.requests <- request
	for {
		var reply struct {
			ID       int
			Progress *service.Progress
			Answer   Answer
			Error    string
		}
		message := <-p.replies
		if err := json.Unmarshal(message, &reply); err != nil || reply.ID != 7 {
			p.t.Fatalf("%v in %s", err, message)
		}
		if reply.Progress == nil {
			return reply.Answer, reply.Error
		}
		p.progress = append(p.progress, *reply.Progress)
	}
}

func ask[Answer any](p *page, method string, argument any) Answer {
	p.t.Helper()
	answer, failure := try[Answer](p, method, argument)
	if failure != "" {
		p.t.Fatal(failure)
	}
	return answer
}

// counter has the states 0 to Top. Each step adds 1 or 2.
const counter = `param Top = 4
param Limit = Top + 1
param strict = false
param mode: enum { Slow, Fast } = Fast
var x = 0
action one when x + 1 <= Top { x += 1 }
action two when x + 2 <= Top && mode == Fast { x += 2 }
invariant below: x < Limit
final done: x == Top
test "low" { Limit = 3; fails below }
`

func job(text string, params ...string) service.Job {
	j := service.Job{Path: "counter.mc", Text: text, Setting: service.Setting{Params: map[string]string{}}}
	for _, param := range params {
		name, value, _ := strings.Cut(param, "=")
		j.Setting.Params[name] = value
	}
	return j
}

func texts(rows ...[]report.Cell) (lines []string) {
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell.Text)
		}
		lines = append(lines, strings.TrimSpace(strings.Join(cells, " ")))
	}
	return lines
}

func TestACheckThatHolds(t *testing.T) {
	p := open(t)
	got := ask[service.Report](p, "check", service.CheckJob{Job: job(counter, "Limit= ")})
	if got.Verdict != properties.Holds || got.Heading != "counter Top=4 Limit=5 strict=false mode=Fast" ||
		got.Conclusion.Tone != "good" || len(got.Findings) > 0 {
		t.Errorf("got %+v", got)
	}
	rows := texts(got.Tables[0].Rows...)
	if !slices.Equal(rows, []string{"invariant below holds", "final done holds"}) {
		t.Errorf("the rows are %q", rows)
	}
	// There are four steps of 1 and three of 2.
	if note := got.Notes[0]; note.Topic != "explored" || !strings.HasPrefix(note.Text, "5 states, 7 transitions") {
		t.Errorf("the first note is %v", note)
	}
}

func TestAViolationComesWithItsRun(t *testing.T) {
	low := job(counter)
	low.Setting.Test = "low"
	got := ask[service.Report](open(t), "check", service.CheckJob{Job: low})
	if got.Verdict != properties.Violated || len(got.Findings) != 1 {
		t.Fatalf("got %+v", got)
	}
	found := got.Findings[0]
	trace, err := counterexamples.Read(strings.NewReader(found.Run.JSON))
	if err != nil || len(trace.Steps) != 2 || found.Steps != 2 || found.Title != "the counterexample to below" {
		t.Errorf("got %v, and %q of %d steps", err, found.Title, found.Steps)
	}
	if !strings.Contains(found.Run.HTML, "<html") {
		t.Errorf("the viewer's page is %.100q", found.Run.HTML)
	}
}

func TestASweepHasARowForEachInstance(t *testing.T) {
	p := open(t)
	got := ask[service.Report](p, "check", service.CheckJob{Job: job(counter, "Top=1..3", "Limit=3"), KeepGoing: true})
	table := got.Tables[0]
	want := []string{
		"Top below done states verdict",
		"1 holds holds 2 holds", "2 holds holds 3 holds", "3 violated holds 4 violated",
	}
	if rows := append(texts(table.Head), texts(table.Rows...)...); !slices.Equal(rows, want) {
		t.Errorf("the table is %q", rows)
	}
	if instance := got.Findings[0].Instance; !strings.HasPrefix(instance, "Top=3") {
		t.Errorf("the violation is in %q", instance)
	}
	if len(p.progress) == 0 || p.progress[0].Total != 3 {
		t.Errorf("the progress was %v", p.progress)
	}
}

func TestAnErrorInASweepKeepsWhatCameBefore(t *testing.T) {
	text := "param D = 1\nconst K = 6 / (2 - D)\nvar x = K\nfinal same: x == K\n"
	got := ask[service.Report](open(t), "check", service.CheckJob{Job: job(text, "D=1..2")})
	if got.Verdict != properties.Inconclusive || len(got.Tables[0].Rows) != 2 || !strings.Contains(got.Error, "D=2") {
		t.Errorf("got %+v", got)
	}
}

func TestBadInputIsAnErrorAndTheServiceGoesOn(t *testing.T) {
	p := open(t)
	unknownTest := job(counter)
	unknownTest.Setting.Test = "slow"
	for want, bad := range map[string]service.Job{
		"counter.mc:1:9":       job("var x = nothing"),
		"unknown parameter":    job(counter, "Tops=3"),
		"no such test":         unknownTest,
		"missing.mc":           job(`import "missing.mc"`),
		"nothing to check":     job(""),
		"-p Top=\"a\": expect": job(counter, `Top="a"`),
	} {
		for _, method := range []string{"check", "step"} {
			if _, failure := try[struct{}](p, method, bad); !strings.Contains(failure, want) {
				t.Errorf("%s: got %q, want %q", method, failure, want)
			}
		}
	}
	if _, failure := try[struct{}](p, "step", job(counter, "Top=1..2")); !strings.Contains(failure, "one instance") {
		t.Errorf("stepping through a sweep: got %q", failure)
	}
}

func TestControlsShowWhatIsWritten(t *testing.T) {
	p := open(t)
	low := job(counter)
	low.Setting.Test = "low"
	for limit, j := range map[string]service.Job{"Top + 1": job(counter, "Limit=9"), "3": low} {
		got := ask[service.Controls](p, "controls", j)
		var params []string
		for _, param := range got.Params {
			params = append(params, strings.Join(append([]string{param.Name, param.Default}, param.Choices...), " "))
		}
		want := []string{"Top 4", "Limit " + limit, "strict false false true", "mode Fast Slow Fast"}
		if !slices.Equal(params, want) || !slices.Equal(got.Tests, []string{"low"}) {
			t.Errorf("got %q and %q, want %q", params, got.Tests, want)
		}
	}
	text := "network unordered, lossy\nfaults crash = F\nfairness strong\ntopology grid(2, F)\n" +
		"param F = 2\nmessage Ping\nprocess P[4] { on Ping { } }\n"
	assumed := map[string]string{}
	for _, a := range ask[service.Controls](p, "controls", job(text)).Assumptions {
		assumed[a.Name] = a.Default
	}
	want := map[string]string{
		"network": "unordered,lossy", "faults": "crash=F", "daemon": "central", "fairness": "strong",
		"topology": "grid(2, F)", "timeouts": "", "reads": "any",
	}
	if !reflect.DeepEqual(assumed, want) {
		t.Errorf("got %q", assumed)
	}
}

func TestEachSpecOfTheCatalogueHasControls(t *testing.T) {
	p := open(t)
	entries := ask[[]service.CatalogueEntry](p, "catalogue", nil)
	if len(entries) < 50 {
		t.Fatalf("there are %d specs", len(entries))
	}
	for _, entry := range entries {
		j := service.Job{Path: entry.Path, Text: ask[string](p, "source", entry.Name)}
		for _, param := range ask[service.Controls](p, "controls", j).Params {
			if param.Default == "" || param.Closed && !slices.Contains(param.Choices, param.Default) {
				t.Errorf("%s: %+v", entry.Name, param)
			}
		}
	}
}

// moves returns a position's moves, each by the last word of its text.
func moves(at service.Position) (words []string) {
	for _, move := range at.Moves {
		words = append(words, move.Text[strings.LastIndexByte(move.Text, ' ')+1:])
	}
	return words
}

func TestSteppingForwardsAndBack(t *testing.T) {
	p := open(t)
	for _, c := range []struct {
		picks      []int
		x          string
		moves      []string
		violations int
	}{
		{nil, "0", []string{"one", "two"}, 0},
		{[]int{1}, "2", []string{"one", "two"}, 0},
		{[]int{1, 0}, "3", []string{"one"}, 1},
		{[]int{1}, "2", []string{"one", "two"}, 0},
		{[]int{0, 0, 1}, "4", nil, 1},
		{nil, "0", []string{"one", "two"}, 0},
	} {
		at := ask[service.Position](p, "step", service.StepJob{Job: job(counter, "Limit=3"), Picks: c.picks})
		trace, err := counterexamples.Read(strings.NewReader(at.Run.JSON))
		if err != nil {
			t.Fatal(err)
		}
		x := trace.LastState().Variables[0].Value.String()
		if x != c.x || at.Steps != len(c.picks) || !slices.Equal(moves(at), c.moves) ||
			len(at.Violations) != c.violations {
			t.Errorf("after %v: x = %s, and %+v", c.picks, x, at.Position)
		}
	}
	for _, picks := range [][]int{{2}, {-1}, {1, 1, 0}} {
		_, failure := try[service.Position](p, "step", service.StepJob{Job: job(counter), Picks: picks})
		if !strings.Contains(failure, "does not allow") {
			t.Errorf("after %v: got %q", picks, failure)
		}
	}
}

func TestSeveralStartsArePickedFrom(t *testing.T) {
	p := open(t)
	j := job("var x: 1..3 = any\nvar y = 0\naction grow { y = 1000 * y + x }\n")
	at := ask[service.Position](p, "step", service.StepJob{Job: j})
	if at.Begun || at.Run != nil || !slices.Equal(moves(at), []string{"1", "2", "3"}) {
		t.Errorf("got %+v", at)
	}
	at = ask[service.Position](p, "step", service.StepJob{Job: j, Picks: []int{1, 0, 0, 0}})
	if !at.Begun || at.Steps != 3 || !strings.Contains(at.Run.JSON, "2002002") {
		t.Errorf("got %+v", at.Position)
	}
}
