package naive

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang/internal/typed"
)

type state struct {
	vars       map[cell]value
	mail       []letter // by link; on each, oldest first, or ascending if it is unordered
	health     map[process]health
	recoveries int64 // crashes charged to the recover budget

	// abandoned is no part of the state. It collects the assertions that fail in
	// branches from here that are then dropped.
	abandoned []string
}

// A cell is one variable of one process.
type cell struct {
	variable *typed.Var
	id       int64
}

func (c cell) owner() process { return process{c.variable.Owner, c.id} }

type letter struct {
	from, to process
	message  *typed.Message
	fields   value
}

func (l letter) sameLink(other letter) bool { return l.from == other.from && l.to == other.to }

func (l letter) same(other letter) bool {
	return l.sameLink(other) && l.message == other.message && equal(l.fields, other.fields)
}

type health int

const (
	up health = iota
	dead
	crashed
	recovering
	byzantine
)

func (s *state) clone() *state {
	return &state{vars: maps.Clone(s.vars), mail: slices.Clone(s.mail), health: maps.Clone(s.health), recoveries: s.recoveries}
}

func (s *state) howMany(h health) (n int64) {
	for _, other := range s.health {
		if other == h {
			n++
		}
	}
	return n
}

func (s *state) remove(l letter) {
	i := slices.IndexFunc(s.mail, l.same)
	s.mail = slices.Delete(s.mail, i, i+1)
}

func (in *Instance) cells() []cell {
	var cells []cell
	for _, p := range in.everyone() {
		for _, variable := range p.kind.Vars {
			cells = append(cells, cell{variable, p.id})
		}
	}
	return cells
}

// index is model.TopLevel for the top level.
func (in *Instance) index(p process) int { return slices.Index(in.processes, p) }

// gone reports whether a process will never receive again.
func (s *state) gone(p process) bool { return s.health[p] != up && s.health[p] != recovering }

// post adds letters to the links, and drops all mail for processes that are gone.
func (in *Instance) post(s *state, letters []letter) {
	s.mail = slices.DeleteFunc(append(s.mail, letters...), func(l letter) bool { return s.gone(l.to) })
	slices.SortStableFunc(s.mail, func(a, b letter) int {
		link := cmp.Or(cmp.Compare(in.index(a.from), in.index(b.from)), cmp.Compare(in.index(a.to), in.index(b.to)))
		if !in.network.Unordered {
			return link
		}
		return cmp.Or(link, cmp.Compare(a.message.Index, b.message.Index), compare(a.fields, b.fields))
	})
	if in.network.Unordered && in.network.Duplicating {
		s.mail = slices.CompactFunc(s.mail, letter.same)
	}
}

// shiftEpochs makes the least epoch 0.
func (s *state) shiftEpochs() {
	each := func(replace func(int64) int64) {
		for c, v := range s.vars {
			s.vars[c] = mapEpochs(v, c.variable.Type, replace)
		}
		for i, l := range s.mail {
			s.mail[i].fields = mapEpochs(l.fields, l.message.Type, replace)
		}
	}
	least := int64(math.MaxInt64)
	each(func(n int64) int64 { least = min(least, n); return n })
	if least != 0 && least != math.MaxInt64 {
		each(func(n int64) int64 { return n - least })
	}
}

// key is equal exactly for equal states.
func (in *Instance) key(s *state) string {
	whole := value{n: s.recoveries}
	for _, c := range in.cells() {
		whole.items = append(whole.items, s.vars[c])
	}
	for _, p := range in.processes {
		whole.items = append(whole.items, number(int(s.health[p])))
	}
	for _, l := range s.mail {
		whole.items = append(whole.items, number(in.index(l.from)), number(in.index(l.to)), number(l.message.Index), l.fields)
	}
	return string(spell(nil, whole))
}

func spell(text []byte, v value) []byte {
	text = strconv.AppendInt(append(text, '('), v.n, 10)
	for _, item := range v.items {
		text = spell(text, item)
	}
	return append(text, ')')
}

func (in *Instance) snapshot(s *state) model.Snapshot {
	var shown model.Snapshot
	for _, c := range in.cells() {
		binding := model.Binding{Name: c.variable.Name, Value: show(s.vars[c], c.variable.Type)}
		shown.Variables = append(shown.Variables, model.Variable{Process: in.index(c.owner()), Binding: binding})
	}
	for _, l := range s.mail {
		shown.Mail = append(shown.Mail, model.Envelope{From: in.index(l.from), To: in.index(l.to), Message: show(l.fields, l.message.Type)})
	}
	for i, p := range in.processes {
		if s.health[p] != up {
			shown.Faulty = append(shown.Faulty, i)
		}
	}
	return shown
}
