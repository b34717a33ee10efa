package viewer

import (
	"iter"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

type stepData struct {
	Caption []paragraphData  `json:"caption"`
	Marker  string           `json:"marker,omitempty"`
	Movers  []int            `json:"movers"`
	Senders []int            `json:"senders,omitempty"`
	Changed map[int]string   `json:"changed"`
	Marked  map[int][]string `json:"marked,omitempty"`
	Mail    []linkData       `json:"mail,omitempty"`
	Faulty  []int            `json:"faulty,omitempty"`
	Outages []outageData     `json:"outages,omitempty"`
}

type paragraphData struct {
	Head    lineData   `json:"head"`
	Effects []lineData `json:"effects,omitempty"`
	Place   *place     `json:"place,omitempty"`
}

type lineData struct {
	Text string       `json:"text"`
	Tone wording.Tone `json:"tone,omitempty"`
}

type linkData struct {
	From     int      `json:"from"`
	To       int      `json:"to"`
	Messages []string `json:"messages"`
}

type outageData struct {
	Text   string       `json:"text"`
	Sides  system.Sides `json:"sides"`
	IsLink bool         `json:"isLink"`
}

// stepsOf yields the start, and then the steps.
func stepsOf(run *wording.Description) iter.Seq[stepData] {
	indices := run.VariableIndices()
	return func(yield func(stepData) bool) {
		before := trace.NewCursor(run.Trace)
		for i, step := range run.AllSteps() {
			data := stepData{
				Caption: captionOf(run, i),
				Marker:  run.Marker(i),
				Movers:  []int{},
				Changed: map[int]string{},
				Marked:  map[int][]string{},
				Mail: lists.Map(step.Links, func(l trace.Link) linkData {
					return linkData{l.From, l.To, jsonout.List(l.Messages, spelled)}
				}),
				Faulty:  step.Faulty,
				Outages: outagesOf(run, step),
			}
			if i > 0 {
				data.Movers, data.Senders = partiesTo(step)
			}
			for _, v := range step.Changed {
				index, old := indices[run.VariablePath(v)], before.ValueOf(v)
				data.Changed[index] = spelled(v.Value)
				if i > 0 && len(old.Items)+len(v.Value.Items) > 0 {
					data.Marked[index] = lists.Map(wording.Marked(old, v.Value), safe.InOrder)
				}
			}
			before.MoveTo(i)
			if !yield(data) {
				return
			}
		}
	}
}

func captionOf(run *wording.Description, i int) []paragraphData {
	line := func(l wording.Line) lineData { return lineData{safe.InOrder(l.Text), l.Tone} }
	return jsonout.List(run.BriefCaption(i), func(p wording.Paragraph) paragraphData {
		p.Head.Text = strings.TrimRight(p.Head.Text, " ")
		return paragraphData{line(p.Head), lists.Map(p.Effects, line), placeOf(run.Trace, p.At)}
	})
}

// partiesTo returns who moves in a step, and whose messages are received. The processes that the network parts or
// joins count as its movers.
func partiesTo(step *trace.Step) (movers, senders []int) {
	movers = []int{}
	for _, m := range step.Moves {
		if m.Kind.OfNetwork() {
			movers = slices.Concat(movers, m.Sides[0], m.Sides[1])
		} else {
			movers = append(movers, m.Process)
		}
		if m.Received != nil {
			senders = append(senders, m.Received.From)
		}
	}
	return slices.Compact(movers), senders
}

func outagesOf(run *wording.Description, step *trace.Step) (outages []outageData) {
	for i, text := range wording.OutageLines(run.Processes, step.Outages) {
		outages = append(outages, outageData{text, step.Outages[i].Sides, step.Outages[i].Kind == system.Breaks})
	}
	return outages
}

func spelled(v system.Value) string { return safe.InOrder(safe.Line(v.String())) }
