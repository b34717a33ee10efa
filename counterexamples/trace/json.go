package trace

import (
	"bytes"
	"io"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// formatName marks the stored form.
const formatName = "mc-trace"

type storedHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type storedTrace struct {
	storedHeader
	Spec             string             `json:"spec"`
	Params           storedBindings     `json:"params"`
	Assumptions      system.Assumptions `json:"assumptions"`
	Property         Property           `json:"property,omitzero"`
	Witness          bool               `json:"witness,omitempty"`
	Headline         string             `json:"headline,omitempty"`
	At               system.Position    `json:"position,omitzero"`
	Reasons          []storedReason     `json:"reasons,omitempty"`
	Processes        []string           `json:"processes"`
	Links            [][2]int           `json:"links,omitempty"`
	Omitted          Omission           `json:"omitted,omitzero"`
	Unbounded        bool               `json:"unbounded,omitempty"`
	StartForks       []int64            `json:"start_forks,omitempty"`
	Start            *storedStart       `json:"start"`
	Steps            []storedStep       `json:"steps"`
	Loop             *int               `json:"loop"`
	Ending           Ending             `json:"ending,omitempty"`
	Sampled          bool               `json:"sampled,omitempty"`
	CountsFrom       int                `json:"counts_from,omitempty"`
	MaybeNotShortest bool               `json:"maybe_not_shortest,omitempty"`
	Refinement       *storedRefinement  `json:"refinement,omitempty"`
	History          *storedHistory     `json:"history,omitempty"`
	Advice           string             `json:"advice,omitempty"`
	Sources          []system.Source    `json:"sources,omitempty"`
}

type storedReason struct {
	Text   string          `json:"text"`
	True   bool            `json:"true,omitempty"`
	At     system.Position `json:"position,omitzero"`
	For    storedBindings  `json:"for,omitempty"`
	Values storedBindings  `json:"values,omitempty"`
	Reads  []string        `json:"reads,omitzero"`
}

type storedStart struct {
	Anywhere  bool           `json:"anywhere,omitempty"`
	Moves     []storedMove   `json:"moves,omitempty"`
	Variables storedBindings `json:"variables"`
	storedEffects
}

// A storedStep has its first move inline, since most steps have no other.
type storedStep struct {
	storedMove
	Also      []storedMove   `json:"also,omitempty"`
	Changed   storedBindings `json:"changed"`
	Bystander bool           `json:"bystander,omitempty"`
	storedEffects
}

type storedEffects struct {
	Links   []storedLink   `json:"mail,omitempty"`
	Faulty  []string       `json:"faulty,omitempty"`
	Outages []storedOutage `json:"outages,omitempty"`
	Aborted bool           `json:"aborted,omitempty"`
}

type storedMove struct {
	Process  string           `json:"process"`
	Action   string           `json:"action"`
	Kind     system.MoveKind  `json:"kind"`
	Optional bool             `json:"optional,omitempty"`
	Sides    [][]string       `json:"sides,omitempty"`
	Args     storedBindings   `json:"arguments,omitempty"`
	Received *storedEnvelope  `json:"message,omitempty"`
	Choices  []storedChoice   `json:"choices,omitempty"`
	Sent     []storedEnvelope `json:"sent,omitempty"`
	Calls    []storedCall     `json:"calls,omitempty"`
	Crashed  bool             `json:"crashed,omitempty"`
	At       system.Position  `json:"position,omitzero"`
	Reads    []string         `json:"reads,omitzero"`
	Writes   []string         `json:"writes,omitempty"`
}

type storedChoice struct {
	Name   string      `json:"name"`
	Value  storedValue `json:"value"`
	Random bool        `json:"random,omitempty"`
}

type storedEnvelope struct {
	From    string          `json:"from"`
	To      string          `json:"to"`
	Message storedValue     `json:"value"`
	Fate    system.Delivery `json:"fate,omitempty"`
}

// A storedLink holds Keep of the link's earlier messages, after the first Drop, and
// then Messages. Otherwise a growing link would make the file grow quadratically.
type storedLink struct {
	From     string        `json:"from"`
	To       string        `json:"to"`
	Drop     int           `json:"drop,omitempty"`
	Keep     int           `json:"keep,omitempty"`
	Messages []storedValue `json:"messages"`
}

// MarshalJSON returns the stored form, which Read and UnmarshalJSON take.
func (t *Trace) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := WriteJSON(&text, t)
	return text.Bytes(), err
}

// WriteJSON writes the stored form, a step at a time.
func WriteJSON(w io.Writer, t *Trace) error {
	links := map[[2]int][]system.Value{}
	stored := storedTrace{
		storedHeader: storedHeader{formatName, t.version()},
		Spec:         t.Spec, Params: t.Params, Assumptions: t.Assumptions, Sources: t.Sources,
		Processes: append([]string{}, t.Processes...), Links: t.Links,
		Property: t.Property, Witness: t.Witness, Headline: t.Headline, At: t.At, Sampled: t.Sampled,
		Ending: t.Ending, CountsFrom: t.CountsFrom, MaybeNotShortest: t.MaybeNotShortest, Omitted: t.Omitted,
		Advice:     t.Advice,
		StartForks: t.StartForks,
		Unbounded:  t.Unbounded,
		Refinement: storeRefinement(t.Refinement), History: t.storeHistory(),
		Reasons: lists.Map(t.Reasons, func(r system.Reason) storedReason {
			return storedReason{r.Text, r.True, r.At, r.For, r.Values, r.Reads}
		}),
		Start: &storedStart{
			t.Anywhere, lists.Map(t.Start.Moves, t.storeMove),
			t.storeChanges(t.Start), t.storeEffects(t.Start, links),
		},
		Steps: []storedStep{},
	}
	if t.Ending == Loops {
		stored.Loop = &t.Loop
	}
	escape := safe.JSON
	if stored.Version == 1 {
		escape = func(text []byte) []byte { return text } // the same bytes as from earlier releases
	}
	return jsonout.WriteWithList(w, stored, "steps", func(yield func(storedStep) bool) {
		for _, s := range t.Steps {
			step := storedStep{Changed: t.storeChanges(s), Bystander: s.Bystander}
			step.storedEffects = t.storeEffects(s, links)
			if moves := lists.Map(s.Moves, t.storeMove); len(moves) > 0 {
				step.storedMove, step.Also = moves[0], moves[1:]
			}
			if !yield(step) {
				return
			}
		}
	}, escape)
}

func (t *Trace) storeChanges(s Step) storedBindings {
	return lists.Map(s.Changed, func(v system.Variable) system.Binding {
		return system.Binding{Name: t.VariablePath(v), Value: v.Value}
	})
}

// storeEffects takes the steps in order, and keeps the contents of links up to date.
func (t *Trace) storeEffects(s Step, links map[[2]int][]system.Value) storedEffects {
	return storedEffects{
		Links: lists.Map(s.Links, func(l Link) storedLink {
			ends := [2]int{l.From, l.To}
			drop, keep := overlap(links[ends], l.Messages)
			links[ends] = l.Messages
			messages := jsonout.List(l.Messages[keep:], func(v system.Value) storedValue { return storedValue(v) })
			return storedLink{t.ProcessName(l.From), t.ProcessName(l.To), drop, keep, messages}
		}),
		Faulty:  lists.Map(s.Faulty, t.ProcessName),
		Outages: lists.Map(s.Outages, t.storeOutage),
		Aborted: s.Aborted,
	}
}

// overlap finds the longest beginning of now that old has too: at its head, or after
// dropping one message.
func overlap(old, now []system.Value) (drop, keep int) {
	for skipped := range 2 {
		n := 0
		for skipped+n < len(old) && n < len(now) && values.Equal(old[skipped+n], now[n]) {
			n++
		}
		if n > keep {
			drop, keep = skipped, n
		}
	}
	return drop, keep
}

func (t *Trace) storeMove(m system.Move) storedMove {
	stored := storedMove{
		Process: t.ProcessName(m.Process), Action: m.Action, Kind: m.Kind, Optional: m.Optional, Args: m.Args,
		Sent: lists.Map(m.Sent, t.storeEnvelope), Crashed: m.Crashed, At: m.At, Reads: m.Reads, Writes: m.Writes,
		Calls: lists.Map(m.Calls, storeCall),
		Choices: lists.Map(m.Choices, func(c system.Choice) storedChoice {
			return storedChoice{c.Name, storedValue(c.Value), c.Random}
		}),
	}
	if m.Kind.OfNetwork() {
		stored.Sides = t.storeSides(m.Sides)
	}
	if m.Received != nil {
		stored.Received = new(t.storeEnvelope(*m.Received))
	}
	return stored
}

func (t *Trace) storeEnvelope(e system.Envelope) storedEnvelope {
	return storedEnvelope{t.ProcessName(e.From), t.ProcessName(e.To), storedValue(e.Message), e.Delivery}
}
