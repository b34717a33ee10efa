package viewer

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// The types in this file and in steps.go are what the script reads. script/data.js describes their fields.

type runData struct {
	Processes []processData    `json:"processes"`
	FirstLane int              `json:"firstLane"`
	Links     [][2]int         `json:"links"`
	Variables []variableData   `json:"variables"`
	Sources   []system.Source  `json:"sources"`
	Omitted   int              `json:"omitted"`
	Loop      *int             `json:"loop"`
	Rise      string           `json:"rise"`
	Blamed    []place          `json:"blamed"`
	Abstract  []abstractChange `json:"abstract"`
}

type processData struct {
	Name  string        `json:"name"`
	Fault wording.Fault `json:"fault"`
}

type variableData struct {
	Process int    `json:"process"`
	Name    string `json:"name"`
	Blamed  bool   `json:"blamed"`
}

type place struct {
	Source int    `json:"source"`
	Line   int    `json:"line"`
	Label  string `json:"label"`
}

func runDataOf(run *wording.Description) runData {
	blamed := blamedNames(run.Trace)
	data := runData{
		Processes: []processData{},
		FirstLane: run.Lanes[0],
		Links:     append([][2]int{}, run.Links...),
		Variables: jsonout.List(run.Start.Changed, func(v system.Variable) variableData {
			return variableData{v.Process, safe.Line(v.Name), blamed[v.Name]}
		}),
		Sources:  jsonout.List(run.Sources, shownSource),
		Omitted:  run.Omitted.Steps,
		Rise:     strconv.FormatInt(run.EpochRise(), 10),
		Blamed:   blamedPlaces(run.Summary),
		Abstract: abstractChanges(run.Summary),
	}
	for process := range run.Processes {
		data.Processes = append(data.Processes, processData{run.Label(process), run.FaultOf(process)})
	}
	if run.Repeats() {
		data.Loop = &run.Loop
	}
	return data
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN\pM_]*`)

// blamedNames returns the names of the variables that the finding is about. If no reason says what it reads, as for
// some temporal properties, every word of the property counts.
func blamedNames(t *trace.Trace) map[string]bool {
	names, indices := map[string]bool{}, t.VariableIndices()
	text := t.Property.Text
	for _, r := range t.Reasons {
		text += " " + r.Text
		for _, path := range r.Reads {
			if i, known := indices[path]; known {
				names[t.Start.Changed[i].Name] = true
			}
		}
	}
	if len(names) == 0 {
		for _, word := range identifier.FindAllString(text, -1) {
			names[word] = true
		}
	}
	return names
}

// blamedPlaces returns the lines that the finding is about, with the one that decides it first.
func blamedPlaces(run wording.Summary) []place {
	var deciding, others []system.Position
	for _, s := range run.Statements() {
		if s.Decides {
			deciding = append(deciding, s.At)
		} else {
			others = append(others, s.At)
		}
	}
	places := []place{}
	for _, at := range slices.Concat(deciding, []system.Position{run.At, run.Property.At}, others) {
		if p := placeOf(run.Trace, at); p != nil {
			places = append(places, *p)
		}
	}
	return places
}

// placeOf returns nil for an unknown position. The Source is -1 if the trace does not hold the file.
func placeOf(t *trace.Trace, at system.Position) *place {
	if at.Line == 0 {
		return nil
	}
	source := slices.IndexFunc(t.Sources, func(s system.Source) bool { return s.Name == at.File })
	return &place{source, at.Line, wording.FileLine(at)}
}

var betweenTabs = regexp.MustCompile(`[^\t\n]+`)

// shownSource spells out the control characters of a spec, but keeps its lines and tabs.
func shownSource(s system.Source) system.Source {
	s.Text = betweenTabs.ReplaceAllStringFunc(s.Text, func(text string) string { return safe.InOrder(safe.Line(text)) })
	s.Name = safe.Line(s.Name)
	return s
}
