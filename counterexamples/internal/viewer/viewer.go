// Package viewer writes a trace as one HTML page, which steps through the run offline.
package viewer

import (
	_ "embed"
	"html/template"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/diagram"
	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/palette"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

var (
	//go:embed viewer.html
	viewerPage string
	//go:embed viewer.css
	viewerStyle string
	//go:embed viewer.js
	viewerScript string
	//go:embed comparison.js
	comparisonScript string
)

// viewerData is what the viewer's script reads, beside the steps and layers. Values are
// already spelled, and a process is an index, or -1 for the top level.
type viewerData struct {
	Processes []string          `json:"processes"`
	Links     [][2]int          `json:"links"`
	Variables []viewerVariable  `json:"variables"`
	Sources   []system.Source   `json:"sources"`
	Omitted   int               `json:"omitted"` // steps before the first state
	Loop      *int              `json:"loop"`
	Blamed    []system.Position `json:"blamed"` // marked in the last state
	Abstract  []abstractChange  `json:"abstract"`
}

type viewerVariable struct {
	Process int    `json:"process"`
	Name    string `json:"name"`
}

type viewerStep struct {
	Top     int               `json:"top"`
	Bottom  int               `json:"bottom"`
	Summary string            `json:"summary"`
	Movers  []int             `json:"movers"`
	At      []system.Position `json:"at"`
	Changed map[int]string    `json:"changed"`          // by index into Variables
	Marked  map[int][]string  `json:"marked,omitempty"` // those with parts, as from wording.Marked
	Links   []viewerLink      `json:"mail"`
	Faulty  []int             `json:"faulty"`
	Outages []viewerOutage    `json:"outages,omitempty"`
}

type viewerOutage struct {
	Text   string       `json:"text"`
	Sides  system.Sides `json:"sides"`
	IsLink bool         `json:"isLink"`
}

type viewerLink struct {
	From     int      `json:"from"`
	To       int      `json:"to"`
	Messages []string `json:"messages"`
}

// Write writes the page for a trace.
func Write(w io.Writer, t *trace.Trace) error {
	page, err := template.New("viewer").Parse(viewerPage)
	if err != nil {
		return err
	}
	d := diagram.LayOut(t)
	var heads svg.Canvas
	d.DrawHeads(&heads)
	return page.Execute(w, struct {
		Heading, Instance          string
		Explanation                []wording.Line
		Notes                      string
		Width, Height, HeadsHeight int
		Heads                      template.HTML // the canvas has escaped its text
		Comparison                 *comparison
		Style                      template.CSS
		Script                     template.JS
		Data                       viewerData
		Steps                      iter.Seq2[int, viewerStep] // the start first
		Layers                     iter.Seq[diagram.Layer]
	}{
		d.Heading(), safe.InOrder(d.Instance()),
		lists.Map(d.Explanation(), func(l wording.Line) wording.Line {
			return wording.Line{Text: safe.InOrder(l.Text), Tone: l.Tone}
		}),
		strings.Join(d.Notes("that are faded"), " "),
		d.Width, d.Height, diagram.HeadsHeight,
		template.HTML(heads.String()),
		comparisonOf(d.Summary),
		template.CSS(svg.Style() + palette.Fill(viewerStyle)), template.JS(comparisonScript + viewerScript),
		dataOf(d), stepsOf(d), d.Layers,
	})
}

func dataOf(d *diagram.Diagram) viewerData {
	data := viewerData{
		Abstract:  abstractChanges(d.Summary),
		Omitted:   d.Omitted.Steps,
		Processes: jsonout.List(d.Processes, safe.Line),
		Links:     append([][2]int{}, d.Links...),
		Sources:   jsonout.List(d.Sources, shownSource),
		Variables: jsonout.List(d.Start.Changed, func(v system.Variable) viewerVariable {
			return viewerVariable{v.Process, safe.Line(v.Name)}
		}),
		Blamed: slices.DeleteFunc(
			append(lists.Map(d.Reasons, func(r system.Reason) system.Position { return r.At }), d.At, d.Property.At),
			func(at system.Position) bool { return at.Line == 0 }),
	}
	data.Blamed = jsonout.List(data.Blamed, shownPosition)
	if d.Repeats() {
		data.Loop = &d.Loop
	}
	return data
}

var betweenTabs = regexp.MustCompile(`[^\t\n]+`)

// shownSource spells out the control characters of a spec, but keeps its lines and tabs.
func shownSource(s system.Source) system.Source {
	s.Text = betweenTabs.ReplaceAllStringFunc(s.Text, func(text string) string { return safe.InOrder(safe.Line(text)) })
	s.Name = safe.Line(s.Name)
	return s
}

// shownPosition names its file as shownSource does.
func shownPosition(at system.Position) system.Position {
	at.File = safe.Line(at.File)
	return at
}

func spelled(v system.Value) string { return safe.InOrder(safe.Line(v.String())) }

func stepsOf(d *diagram.Diagram) iter.Seq2[int, viewerStep] {
	link := func(l trace.Link) viewerLink { return viewerLink{l.From, l.To, jsonout.List(l.Messages, spelled)} }
	indices := d.VariableIndices()
	return func(yield func(int, viewerStep) bool) {
		before := trace.NewCursor(d.Trace)
		for i, step := range d.AllSteps() {
			top, bottom := d.Extent(i)
			shown := viewerStep{
				Top: top, Bottom: bottom, Summary: safe.InOrder(wording.Describe(d.Processes, step.Moves)),
				Movers:  jsonout.List(step.Moves, func(m system.Move) int { return m.Process }),
				At:      jsonout.List(step.Moves, func(m system.Move) system.Position { return shownPosition(m.At) }),
				Changed: map[int]string{},
				Marked:  map[int][]string{},
				Links:   jsonout.List(step.Links, link),
				Faulty:  append([]int{}, step.Faulty...),
			}
			for j, text := range wording.OutageLines(d.Processes, step.Outages) {
				o := step.Outages[j]
				shown.Outages = append(shown.Outages, viewerOutage{text, o.Sides, o.Kind == system.Breaks})
			}
			if i == 0 {
				shown.Summary = d.StartWords()
				shown.Movers = []int{}
			}
			for _, v := range step.Changed {
				index, old := indices[d.VariablePath(v)], before.ValueOf(v)
				shown.Changed[index] = spelled(v.Value)
				if i > 0 && len(old.Items)+len(v.Value.Items) > 0 {
					shown.Marked[index] = lists.Map(wording.Marked(old, v.Value), safe.InOrder)
				}
			}
			before.MoveTo(i)
			if !yield(i, shown) {
				return
			}
		}
	}
}
