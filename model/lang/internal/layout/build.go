package layout

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// New lays out the states of an instance for some sizes, or for roomy ones if they are nil.
func New(in *instance.Instance, sizes []int) (*Layout, error) {
	y := &Layout{
		Instance: in, Sizes: sizing.NewTable(sizes, in.Params, len(in.Processes)),
		copies: map[*typed.Var][]*Variable{}, links: map[[2]*instance.Process]*Link{},
		spent: map[*instance.Budget]Field{}, apart: map[parting]Field{},
		inboxes: map[*instance.Process][]*Link{},
	}
	err := in.Try(func() {
		b := builder{y, eval.New(in)}
		b.variables()
		b.faults()
		y.LinksAt = y.Bits
		b.links()
		y.chooseLoops()
		y.Bytes = max((y.Bits+7)/8, 1)
		y.Words = core.WordsFor(8 * y.Bytes)
		b.extension()
		y.Facts = newFacts(in)
	})
	if given := len(sizing.PlanOf(sizes).Sizes); err == nil && sizes != nil && given != y.Sizes.Len() {
		err = fmt.Errorf("the stored layout has %d sizes, but the spec has %d", given, y.Sizes.Len())
	}
	return y, err
}

// A builder hands out the fields of a layout, one after another.
type builder struct {
	y  *Layout
	ev *eval.Evaluator
}

// reserveWork is how many operations it takes, roughly, to name and lay out one field.
const reserveWork = 16

func (b builder) reserve(width int) Field {
	f := Field{b.y.Bits, width}
	b.y.Bits += width
	b.ev.Work += reserveWork
	b.ev.Poll()
	encode.CheckWidth(b.ev.Emitter, b.y.Bits)
	return f
}

func (b builder) encoding(t *typed.Type, what, key string) *encode.Encoding {
	c := b.ev.Types.Stored(t, what, key, b.y.Sizes)
	b.y.HasEpochs = b.y.HasEpochs || c.HasEpochs()
	return c
}

func (b builder) variables() {
	y := b.y
	for _, k := range y.AllKinds() {
		for _, p := range k.Members {
			for _, decl := range k.Decl.Vars {
				b.ev.Self = p
				b.ev.At = decl.At
				v := &Variable{Decl: decl, Owner: p, Path: p.Path(decl)}
				v.Encoding = b.encoding(decl.Type, v.Path, k.Decl.Name+"."+decl.Name)
				v.Field = b.reserve(v.Encoding.Width)
				y.Variables = append(y.Variables, v)
				y.copies[decl] = append(y.copies[decl], v)
			}
		}
	}
}

func (b builder) links() {
	y := b.y
	for _, decl := range y.Spec.Messages {
		b.ev.At = decl.At
		y.Messages = append(y.Messages, b.encoding(decl.Type, decl.Name, "message "+decl.Name))
	}
	for _, senders := range y.Spec.Processes {
		for _, receivers := range y.Spec.Processes {
			r := b.route(senders, receivers)
			if r == nil {
				continue
			}
			for _, from := range y.Kinds[senders].Members {
				for _, to := range y.Kinds[receivers].Members {
					if from.Late || from.MaySendTo(to) {
						b.link(from, to, r)
					}
				}
			}
		}
	}
}

// route returns what the code of one kind may send to another, or nil if nothing.
func (b builder) route(senders, receivers *typed.Process) *Route {
	var messages []*typed.Message
	var cases []*encode.Encoding
	walk.Stmts(walk.Code(senders), func(s *typed.Stmt) {
		if s.Op == typed.Send && walk.Receivers(s) == receivers && !slices.Contains(messages, s.Message) {
			messages = append(messages, s.Message)
			cases = append(cases, b.y.Messages[s.Message.Index])
		}
	})
	if len(messages) == 0 {
		return nil
	}
	return &Route{Messages: messages, Slot: encode.NewVariant(cases...)}
}

func (b builder) link(from, to *instance.Process, r *Route) {
	group := from.Decl.Name + " to " + to.Decl.Name
	if from == to {
		group += " itself"
	}
	what := fmt.Sprintf("the link from %s to %s", from.Name, to.Name)
	key := what
	if from.Decl.Symmetric || to.Decl.Symmetric {
		// Links that a permutation exchanges must have the same room.
		key = group
		what = "a link from " + group
	}
	k := &Link{From: from, To: to, Route: r, Room: b.y.Sizes.Link(key, what, group, from == to)}
	k.Field = b.reserve(k.Room.Capacity() * r.Slot.Width)
	b.y.Links = append(b.y.Links, k)
	b.y.links[[2]*instance.Process{from, to}] = k
	if k.Width > 0 {
		b.y.inboxes[to] = append(b.y.inboxes[to], k)
	}
}

// extension adds the fields past the state. They let the moves of one step be combined
// by exclusive or: each bit of a target is then changed by one mover only.
func (b builder) extension() {
	y := b.y
	end := 64 * y.Words
	reserve := func(width int) Field {
		end += width
		return Field{end - width, width}
	}
	if y.Simultaneous() {
		for _, k := range y.Links {
			k.Arrivals = reserve(k.Width)
		}
		if y.Budgets.Crashes() {
			for range y.Processes {
				y.JustCrashed = append(y.JustCrashed, reserve(1))
			}
		}
		for _, v := range y.Variables {
			if v.Decl.Assigned && (v.Owner == y.Top || len(y.Spec.Top.Actions) > 0) {
				v.Assigned = reserve(v.Encoding.Locations)
			}
		}
	}
	y.TargetWords = core.WordsFor(end)
	y.Assignments = bitset.New(end)
	for _, v := range y.Variables {
		v.Assigned.AddTo(y.Assignments)
	}
}
