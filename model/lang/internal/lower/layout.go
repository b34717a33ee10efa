package lower

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A Layout says where everything lies in the states of an instance. It never changes.
type Layout struct {
	*Instance
	// A state has Words words, of which Bytes matter. Under a daemon that lets
	// several move, a target has further fields, up to TargetWords.
	Bytes, Words, TargetWords int
	// Links come after the first variableBits.
	bits, variableBits int
	// Claimed masks, in a target, the bits that say which locations a mover assigned.
	Claimed []uint64
	Facts   Facts

	given     []int
	sizes     []*size
	sizeByKey map[string]*size
	scratch   *size

	variables   map[*typed.Var][]*variable // by process id
	ordered     []*variable                // process by process, globals first
	messages    []*shape
	links       []*link
	linkBetween map[[2]*process]*link
	epochs      bool

	// By process: its health code and, past the state, whether it has just crashed.
	health, fallen []field
	restarts       field // how many crashes with recovery there have been
}

// A variable is a global, or one process's copy of a variable.
type variable struct {
	decl  *typed.Var
	owner *process
	path  string
	field
	shape *shape
	// claims has a bit for each location, if two movers could assign it.
	claims field
}

// Facts says what the facts of a source mean. They begin with the atoms.
type Facts struct {
	Words int
	// Each action has a bit, which says that it is enabled, and so do restarts.
	actions []int
	restart int
	// These mask the moves that keep a state from being stuck, from being final,
	// and from timing out.
	Enabled, Demanded, ordinary []uint64
	Unread                      int
}

// Fired reports which actions are set in the union of some facts.
func (f *Facts) Fired(facts []uint64) []bool {
	fired := make([]bool, len(f.actions))
	for i, bit := range f.actions {
		fired[i] = facts[bit/64]>>(bit%64)&1 != 0
	}
	return fired
}

// Layout lays out the state for some sizes, or for roomy ones if they are nil.
func (in *Instance) Layout(sizes []int) (*Layout, error) {
	y := &Layout{Instance: in, given: sizes, sizeByKey: map[string]*size{}, linkBetween: map[[2]*process]*link{}}
	y.scratch = y.size("", "a collection that is being computed", scratchCapacity, 2*roomyCapacity)
	err := in.run(func() {
		l := in.evaluator(y, nil)
		variables := l.layVariables()
		l.layFaults()
		y.variableBits = y.bits
		l.layLinks()
		y.variables = variables
		y.Bytes = max((y.bits+7)/8, 1)
		y.Words = core.WordsFor(8 * y.Bytes)
		y.layExtension()
		y.layFacts()
	})
	if err == nil && sizes != nil && len(sizes) != len(y.sizes) {
		err = fmt.Errorf("the stored layout has %d sizes, but the spec has %d", len(sizes), len(y.sizes))
	}
	return y, err
}

// reserveWork is how many operations it takes, roughly, to name and lay out one field.
const reserveWork = 16

func (l *lowering) reserve(width int) field {
	f := field{l.layout.bits, width}
	l.layout.bits += width
	l.Work += reserveWork
	l.poll()
	l.sized(&shape{width: l.layout.bits})
	return f
}

func (l *lowering) layVariables() map[*typed.Var][]*variable {
	y, variables := l.layout, map[*typed.Var][]*variable{}
	for _, k := range l.allKinds() {
		for _, p := range k.members {
			for _, decl := range k.decl.Vars {
				v := &variable{decl: decl, owner: p, path: decl.Name}
				if p != l.top {
					v.path = p.name + "." + decl.Name
				}
				l.self, l.at = p, decl.At
				v.shape = l.shapeFor(decl.Type, purpose{what: v.path, key: k.decl.Name + "." + decl.Name})
				v.field = l.reserve(v.shape.width)
				y.epochs = y.epochs || v.shape.hasEpochs()
				y.ordered, variables[decl] = append(y.ordered, v), append(variables[decl], v)
			}
		}
	}
	return variables
}

func (l *lowering) layFaults() {
	y := l.layout
	y.health = make([]field, len(l.processes))
	for _, p := range l.processes {
		if l.canFail(p) {
			y.health[p.index] = l.reserve(bits.Len(uint(l.healthCode(faultKinds - 1))))
		}
	}
	y.restarts = l.reserve(bits.Len(uint(l.budgets[recovering])))
}

func (in *Instance) maySend(from, to *process) bool {
	if from.kind != to.kind || from == to {
		return true
	}
	_, adjacent := from.graph.Weight(from.id, to.id)
	return adjacent
}

func (l *lowering) layLinks() {
	y := l.layout
	for _, decl := range l.Spec.Messages {
		l.at = decl.At
		y.messages = append(y.messages, l.shapeFor(decl.Type, purpose{what: decl.Name, key: "message " + decl.Name}))
		y.epochs = y.epochs || y.messages[decl.Index].hasEpochs()
	}
	for _, senders := range l.Spec.Processes {
		for _, receivers := range l.Spec.Processes {
			r := y.route(senders, receivers)
			if r == nil {
				continue
			}
			for _, from := range l.kindOf(senders).members {
				for _, to := range l.kindOf(receivers).members {
					if l.maySend(from, to) {
						l.layLink(from, to, r)
					}
				}
			}
		}
	}
}

// route returns what the code of one kind may send to another, or nil if nothing.
func (y *Layout) route(senders, receivers *typed.Process) *route {
	r := &route{}
	var shapes []*shape
	eachStmt(code(senders), map[*typed.Proc]bool{}, func(s *typed.Stmt) {
		if s.Op == typed.Send && receiversOf(s) == receivers && !slices.Contains(r.messages, s.Message) {
			r.messages, shapes = append(r.messages, s.Message), append(shapes, y.messages[s.Message.Index])
		}
	})
	if len(shapes) == 0 {
		return nil
	}
	r.slot = newVariant(shapes...)
	return r
}

func (l *lowering) layLink(from, to *process, r *route) {
	y, family, roomy := l.layout, from.decl.Name+" to "+to.decl.Name, roomyCapacity
	if from == to {
		// Few specs use these, and an empty link costs no code.
		family, roomy = family+" itself", 0
	}
	what := fmt.Sprintf("the link from %s to %s", from.name, to.name)
	key := what
	if from.decl.Symmetric || to.decl.Symmetric {
		// Links that a permutation exchanges must be alike.
		key, what = family, "a link from "+family
	}
	k := &link{from: from, to: to, route: r, room: y.size(key, what, capacity, roomy)}
	k.room.family = family
	k.field = l.reserve(k.room.value * r.slot.width)
	y.links, y.linkBetween[[2]*process{from, to}] = append(y.links, k), k
}

// layExtension adds what lets the moves of one step be combined by exclusive or:
// each bit of a target is then changed by one mover only.
func (y *Layout) layExtension() {
	end := 64 * y.Words
	reserve := func(width int) field {
		end += width
		return field{end - width, width}
	}
	if y.Simultaneous() {
		for _, k := range y.links {
			k.arrivals = reserve(k.width)
		}
		for range y.processes {
			if y.budgets[crashed]+y.budgets[recovering] > 0 {
				y.fallen = append(y.fallen, reserve(1))
			}
		}
		for _, v := range y.ordered {
			if v.decl.Assigned && (v.owner == y.top || len(y.Spec.Top.Actions) > 0) {
				v.claims = reserve(v.shape.leaves)
			}
		}
	}
	y.TargetWords = core.WordsFor(end)
	y.Claimed = make([]uint64, y.TargetWords)
	for _, v := range y.ordered {
		for bit := range v.claims.width {
			setBit(y.Claimed, v.claims.offset+bit)
		}
	}
}

func setBit(words []uint64, bit int) { words[bit/64] |= 1 << (bit % 64) }

// Clash names the variable that two movers both assigned, given the bits that
// both claimed.
func (y *Layout) Clash(both []uint64) (declared system.Position, name string) {
	for _, v := range y.ordered {
		for bit := v.claims.offset; bit < v.claims.offset+v.claims.width; bit++ {
			if both[bit/64]>>(bit%64)&1 != 0 {
				return v.decl.At, v.path
			}
		}
	}
	return declared, ""
}

func (y *Layout) layFacts() {
	f := &y.Facts
	f.Words = core.WordsFor(len(y.Atoms)) + core.WordsFor(32+len(y.Actions)+2)
	f.Enabled, f.Demanded, f.ordinary = make([]uint64, f.Words), make([]uint64, f.Words), make([]uint64, f.Words)
	// Bits are handed out from the top, past the counter in the last word's low half.
	free := 64 * f.Words
	reserve := func(masks ...[]uint64) int {
		if free--; free == 64*f.Words-33 {
			free -= 32
		}
		for _, mask := range masks {
			setBit(mask, free)
		}
		return free
	}
	f.Unread, f.restart = reserve(), reserve(f.Enabled, f.Demanded)
	for _, action := range y.declared {
		switch {
		case action != nil && action.Optional:
			f.actions = append(f.actions, reserve(f.Enabled))
		case action != nil && action.Timeout:
			f.actions = append(f.actions, reserve(f.Enabled, f.Demanded))
		default:
			f.actions = append(f.actions, reserve(f.Enabled, f.Demanded, f.ordinary))
		}
	}
}
