package counterexamples

import (
	_ "embed"
	"html/template"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/model/system"
)

var (
	//go:embed viewer/viewer.html
	viewerPage string
	//go:embed viewer/viewer.css
	viewerStyle string
	//go:embed viewer/viewer.js
	viewerScript string
)

// viewerData is what the viewer's script reads, beside the steps and layers. Values are already spelled, and a
// process is an index, or -1 for the top level.
type viewerData struct {
	Processes []string          `json:"processes"`
	Links     [][2]int          `json:"links"`
	Variables []viewerVariable  `json:"variables"`
	Sources   []system.Source   `json:"sources"`
	Omitted   int               `json:"omitted"` // steps before the first state
	Loop      *int              `json:"loop"`
	Blamed    []system.Position `json:"blamed"` // marked in the last state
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
	Changed map[int]string    `json:"changed"` // by index into Variables
	Mail    []viewerLink      `json:"mail"`
	Faulty  []int             `json:"faulty"`
}

type viewerLink struct {
	From     int      `json:"from"`
	To       int      `json:"to"`
	Messages []string `json:"messages"`
}

func writeHTML(w io.Writer, t *Trace) error {
	page, err := template.New("viewer").Parse(viewerPage)
	if err != nil {
		return err
	}
	d := layOut(tell(t))
	var heads svg.Canvas
	d.drawHeads(&heads)
	type line struct{ Text, Tone string }
	return page.Execute(w, struct {
		Heading, Instance          string
		Explanation                []line
		Notes                      string
		Width, Height, HeadsHeight int
		Heads                      template.HTML // the canvas has escaped its text
		Style                      template.CSS
		Script                     template.JS
		Data                       viewerData
		Steps                      iter.Seq2[int, viewerStep] // the start first
		Layers                     iter.Seq[layer]
	}{
		t.heading(), t.instance(),
		mapped(t.explanation(), func(e effect) line { return line{e.text, string(e.tone)} }),
		strings.Join(d.notes("that are faded"), " "),
		d.width, d.height, headsHeight,
		template.HTML(heads.String()),
		template.CSS(svg.Style + viewerStyle), template.JS(viewerScript),
		d.viewerData(), d.viewerSteps, d.layers,
	})
}

func (d *diagram) viewerData() viewerData {
	data := viewerData{
		Omitted:   d.Omitted.Steps,
		Processes: list(d.Processes, plain),
		Links:     append([][2]int{}, d.Links...),
		Sources:   append([]system.Source{}, d.Sources...),
		Variables: list(d.Start.Changed, func(v system.Variable) viewerVariable { return viewerVariable{v.Process, plain(v.Name)} }),
		Blamed: slices.DeleteFunc(
			append(mapped(d.Reasons, func(r system.Reason) system.Position { return r.At }), d.At, d.Property.At),
			func(at system.Position) bool { return at.Line == 0 }),
	}
	if d.repeats() {
		data.Loop = &d.Loop
	}
	return data
}

func (d *diagram) viewerSteps(yield func(int, viewerStep) bool) {
	spelled := func(v system.Value) string { return plain(v.String()) }
	slots := d.slots()
	for i, step := range d.all() {
		shown := viewerStep{
			Top: d.tops[i], Bottom: d.bottoms[i], Summary: Describe(d.Processes, step.Moves),
			Movers:  list(step.Moves, func(m system.Move) int { return m.Process }),
			At:      list(step.Moves, func(m system.Move) system.Position { return m.At }),
			Changed: map[int]string{},
			Mail:    list(step.Mail, func(l Link) viewerLink { return viewerLink{l.From, l.To, list(l.Messages, spelled)} }),
			Faulty:  append([]int{}, step.Faulty...),
		}
		if i == 0 {
			shown.Summary, shown.Movers = d.startWords(), []int{}
		}
		for _, v := range step.Changed {
			shown.Changed[slots[d.path(v)]] = spelled(v.Value)
		}
		if !yield(i, shown) {
			return
		}
	}
}
