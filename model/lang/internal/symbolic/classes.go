package symbolic

import (
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/system"
)

// mostLabels is the most labels that the runs of one attempt may have.
const mostLabels = 1 << 12

// A classifier finds the fairness classes of steps. It tells the runs of a move apart by their notes, and asks
// for the label of each kind, so that what a class is stays written once.
type classifier struct {
	*encoder
	states  bdd.Node
	classes []system.SymbolicClass
	index   map[system.Class]int
	labels  int // of the current attempt
}

// classes is that of system.Symbolic.
func (e *encoder) classes(states bdd.Node) ([]system.SymbolicClass, error) {
	c := &classifier{encoder: e, states: states, index: map[system.Class]int{}}
	if err := e.meter.run(func() { e.eachStep(c.addStep) }); err != nil {
		return nil, err
	}
	return c.classes, nil
}

func (c *classifier) addStep(s *step) {
	m, d := c.m, c.diagrams
	labelled := m.And(c.states, m.Or(d.of(s.taken), d.of(s.cut)))
	// These say, by class, which sources and choices enable it and take it.
	enables, takes := map[int]bdd.Node{}, map[int]bdd.Node{}
	for _, p := range s.parts {
		c.labels = 0
		possible := m.And(c.states, d.of(p.Completes))
		c.eachLabel(possible, d.of(p.chosen), p.Notes, nil, func(runs bdd.Node, label system.Label) {
			if len(label.Owes) > 0 || label.Dated() {
				stop(&system.Unsupported{What: "fairness with faulty links or with epochs"})
			}
			for _, class := range label.Enables {
				enables[c.number(class)] = m.Or(enables[c.number(class)], runs)
			}
			for _, class := range label.Takes {
				takes[c.number(class)] = m.Or(takes[c.number(class)], runs)
			}
		})
	}
	edges, changed, _ := c.edges(s)
	for i := range c.classes {
		class := &c.classes[i]
		if enables[i] != bdd.False {
			class.Enabled = m.Keep(m.Or(class.Enabled, m.AndExists(labelled, enables[i], d.variables(s.choices))))
		}
		if takes[i] != bdd.False {
			class.Takes = append(class.Takes, c.relation(s, edges, takes[i], changed))
		}
	}
}

func (c *classifier) number(class system.Class) int {
	if _, listed := c.index[class]; !listed {
		c.index[class] = len(c.classes)
		c.classes = append(c.classes, system.SymbolicClass{Class: class})
	}
	return c.index[class]
}

// eachLabel divides some runs by their notes. It leaves out the kinds that have none of the possible runs.
// Words holds the notes that they are known to begin with.
func (c *classifier) eachLabel(
	possible, runs bdd.Node, notes []bitblast.Note, words []uint64, visit func(bdd.Node, system.Label),
) {
	m := c.m
	switch {
	case !m.Intersects(possible, runs):
	case len(notes) == 0:
		c.labels++
		if c.labels > mostLabels {
			stop(&system.Unsupported{What: "fairness for an action with thousands of arguments"})
		}
		visit(runs, c.Label(words))
	case c.Events[notes[0].Event].Kind >= lower.Failed: // it has no part in a label
		c.eachLabel(possible, runs, notes[1:], words, visit)
	default:
		note := notes[0]
		noted := c.diagrams.of(note.When)
		if m.Intersects(possible, m.Not(noted)) {
			c.eachLabel(possible, m.Diff(runs, noted), notes[1:], words, visit)
			runs = m.And(runs, noted)
		}
		words = append(slices.Clone(words), uint64(note.Event))
		first := len(words)
		words = append(words, make([]uint64, len(note.Args))...)
		c.eachValue(possible, runs, note, 0, words[first:], func(runs bdd.Node) {
			c.eachLabel(possible, runs, notes[1:], words, visit)
		})
	}
}

// eachValue divides some runs by the arguments of a note, from one bit of them on. It sets those in args.
func (c *classifier) eachValue(
	possible, runs bdd.Node, note bitblast.Note, bit int, args []uint64, visit func(bdd.Node),
) {
	m := c.m
	if bit == 64*len(args) {
		visit(runs)
		return
	}
	set := c.diagrams.of(note.Args[bit/64].Bit(bit % 64))
	for value, has := range []bdd.Node{m.Not(set), set} {
		if some := m.And(runs, has); m.Intersects(possible, some) {
			args[bit/64] = args[bit/64]&^(1<<(bit%64)) | uint64(value)<<(bit%64)
			c.eachValue(possible, some, note, bit+1, args, visit)
		}
	}
}
