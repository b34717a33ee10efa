package lower

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

const (
	// maskLimit is the widest range of integers whose sets are bit masks.
	maskLimit = 64
	// widthLimit is the most bits in a value, or in a state.
	widthLimit = 1 << 19
	// narrowLimit is the most bits of a code that takes part in arithmetic.
	narrowLimit = 60
)

// A shape is an encoding of values as bits. Equal values have equal codes.
type shape struct {
	form  form
	kind  typed.Kind // of a list
	width int
	top   int64 // the greatest code, if the width is narrow
	// id is equal for shapes that encode alike.
	id string
	// ordered says that codes compare as their values do, and finite that the
	// type has no part that sizes itself.
	ordered, finite bool
	// leaves counts the locations: what arrays and structs are made of.
	leaves int

	// A scalar is its distance from lo. If members is not nil, only they occur.
	lo, hi  int64
	members []int64
	// checked says that those bounds are a claim. Otherwise they hold already, or
	// they are sizes.
	checked      bool
	under, above *size
	epoch        bool
	family       family

	// A record is its parts, the first highest.
	parts []*shape
	// An array is its elements, the first lowest. A mask has a bit for each value
	// of elem. An optional is a slot, and any other list is capacity slots, the
	// used ones lowest.
	elem     *shape
	keys     []int64
	index    *shape // of an array with a declared type
	slot     *variant
	capacity int
	room     *size

	what string // names the place in messages
}

func (s *shape) narrow() bool { return s.width <= narrowLimit }

var noShape = &shape{id: "-", ordered: true}

func scalarShape(lo, hi int64) *shape {
	return &shape{
		form: scalarForm, lo: lo, hi: hi, width: bits.Len64(uint64(hi - lo)), top: hi - lo,
		id: fmt.Sprint(lo, ":", hi), ordered: true, leaves: 1,
	}
}

func (l *lowering) sized(s *shape) *shape {
	if s.width > widthLimit {
		l.refuse(l.at, "this needs more than %d KiB in each state; use smaller types", widthLimit/8/1024)
	}
	return s
}

func (l *lowering) recordShape(parts []*shape) *shape {
	s := &shape{form: recordForm, parts: parts, ordered: true, finite: true}
	ids := make([]string, len(parts))
	for i, part := range parts {
		s.top = s.top<<part.width | part.top
		s.width += part.width
		s.leaves += part.leaves
		s.ordered, s.finite, ids[i] = s.ordered && part.ordered, s.finite && part.finite, part.id
	}
	s.id = "(" + strings.Join(ids, ",") + ")"
	return l.sized(s)
}

// offsetOf returns where a part of a record begins, in bits and in leaves.
func (s *shape) offsetOf(part int) (bit, leaf int) {
	for _, later := range s.parts[part+1:] {
		bit, leaf = bit+later.width, leaf+later.leaves
	}
	return bit, leaf
}

func (l *lowering) arrayShape(keys []int64, elem *shape) *shape {
	width := len(keys) * elem.width
	return l.sized(&shape{
		form: listForm, kind: typed.Array, elem: elem, keys: keys, capacity: len(keys), width: width,
		top: core.Mask(min(width, 63)), id: fmt.Sprint(keys, elem.id), finite: elem.finite, leaves: len(keys) * elem.leaves,
	})
}

func optionalShape(elem *shape) *shape {
	slot := newVariant(elem)
	return &shape{
		form: optionalForm, elem: elem, slot: slot, width: slot.width, top: slot.top,
		id: elem.id + "?", ordered: elem.ordered, finite: elem.finite, leaves: 1,
	}
}

func maskShape(elem *shape) *shape {
	width := int(elem.hi-elem.lo) + 1
	return &shape{
		form: maskForm, elem: elem, width: width, top: core.Mask(width),
		id: "{" + elem.id + "}", ordered: true, finite: elem.finite, leaves: 1,
	}
}

func (l *lowering) listShape(kind typed.Kind, elem *shape, capacity int) *shape {
	slot := newVariant(elem)
	width := capacity * slot.width
	return l.sized(&shape{
		form: listForm, kind: kind, elem: elem, slot: slot, capacity: capacity, width: width,
		top: core.Mask(min(width, 63)), id: fmt.Sprint("<", kind, capacity, " ", elem.id, ">"), leaves: 1,
	})
}

// A purpose says what a type's shape is for, and so how large its open parts are.
type purpose struct {
	what string
	// key identifies a place in the state, whose open parts get sizes. Without
	// one, integers have 64 bits.
	key string
	// scratch gives collections room. With neither, the shape only checks claims.
	scratch bool
}

func (p purpose) inside(part string) purpose {
	if p.key != "" {
		p.key += part
	}
	return p
}

// shapeFor returns the shape of a type, as the running process sees it.
func (l *lowering) shapeFor(t *typed.Type, p purpose) *shape {
	if t == nil {
		return noShape
	}
	var s *shape
	switch t.Kind {
	case typed.Optional:
		s = optionalShape(l.shapeFor(t.Elem, p))
	case typed.Struct:
		parts := make([]*shape, len(t.Fields))
		for i, field := range t.Fields {
			inner := p.inside("." + field.Name)
			inner.what += "." + field.Name
			parts[i] = l.shapeFor(field.Type, inner)
		}
		s = l.recordShape(parts)
	case typed.Array:
		s = l.arrayShape(l.keysOf(t), l.shapeFor(t.Elem, p))
		s.index = l.shapeFor(t.Index, purpose{})
	case typed.Set, typed.Seq:
		s = l.collectionShape(t, p)
	default:
		s = l.scalarShapeFor(t, p)
	}
	if s != noShape {
		s.what = p.what
	}
	return s
}

func (l *lowering) keysOf(array *typed.Type) []int64 {
	return l.members(l.universe(l.shapeFor(array.Index, purpose{})))
}

func (l *lowering) collectionShape(t *typed.Type, p purpose) *shape {
	elem := l.shapeFor(t.Elem, p.inside("[]"))
	finite := t.Kind == typed.Set && elem.finite
	if finite && elem.form == scalarForm && uint64(elem.hi-elem.lo) < maskLimit {
		return maskShape(elem)
	}
	var room *size
	switch {
	case p.key != "":
		room = l.layout.size(p.key+" room", p.what, capacity, roomyCapacity)
	case p.scratch:
		room = l.layout.scratch
	}
	s := l.listShape(t.Kind, elem, 0)
	if room != nil {
		s = l.listShape(t.Kind, elem, room.value)
	}
	s.room, s.finite = room, finite
	return s
}

func (l *lowering) scalarShapeFor(t *typed.Type, p purpose) *shape {
	var s *shape
	switch {
	case t.Within != nil && familyOf(t) != family{}:
		// Every process must encode a name alike, whichever names it may hold.
		whole := *t
		whole.Within = nil
		s = l.scalarShapeFor(&whole, p)
		s.members = l.members(l.constant(t.Within))
	case t.Within != nil:
		s = l.shapeWithin(l.constant(t.Within))
	case t.Kind == typed.Bool:
		s = scalarShape(0, 1)
	case t.Kind == typed.Enum:
		s = l.shapeBelow(int64(len(t.Enum.Members)))
	case t.Kind == typed.ID:
		s = l.shapeBelow(int64(len(l.kindOf(t.Process).members)))
	case t.Kind == typed.Symmetric:
		s = l.shapeBelow(l.constantInt(t.Values.Count))
	case p.key == "":
		s = scalarShape(math.MinInt64, math.MaxInt64)
		s.epoch = t.Kind == typed.Epoch
		return s
	default:
		under := l.layout.size(p.key+" under", p.what, magnitude, roomyMagnitude)
		above := l.layout.size(p.key+" above", p.what, magnitude, roomyMagnitude)
		lo := -under.most()
		if lo == -math.MaxInt64 {
			lo--
		}
		s = scalarShape(lo, above.most())
		s.under, s.above, s.epoch = under, above, t.Kind == typed.Epoch
		return s
	}
	s.checked, s.finite, s.family = true, true, familyOf(t)
	s.id += fmt.Sprint(s.members, s.members == nil)
	return s
}

func (l *lowering) shapeBelow(count int64) *shape {
	return l.shapeWithin(l.span(core.False, l.Const(max(count, 0)-1)))
}

// shapeWithin returns the shape of the members of a constant set.
func (l *lowering) shapeWithin(set value) *shape {
	if set.bounds != nil && set.bounds[0].Known() && set.bounds[1].Known() && set.bounds[0].K <= set.bounds[1].K {
		return scalarShape(set.bounds[0].K, set.bounds[1].K)
	}
	members := l.members(set)
	if len(members) == 0 {
		s := scalarShape(0, 0)
		s.members = []int64{}
		return s
	}
	s := scalarShape(members[0], members[len(members)-1])
	if s.hi-s.lo != int64(len(members)-1) {
		s.members = members
	}
	return s
}

// shapeOf returns a shape that holds whatever a value may be.
func (l *lowering) shapeOf(v value) *shape {
	if v.shape != nil {
		return v.shape
	}
	switch v.form {
	case scalarForm:
		return scalarShape(v.x.Lo, v.x.Hi)
	case optionalForm:
		return optionalShape(l.shapeOf(v.part(0)))
	case recordForm:
		parts := make([]*shape, len(v.parts))
		for i, part := range v.parts {
			parts[i] = l.shapeOf(part)
		}
		return l.recordShape(parts)
	case maskForm:
		return maskShape(scalarShape(v.base, v.base+max(v.most, 1)-1))
	case listForm:
		elem := l.shapeOf(l.anyItem(v))
		if v.kind == typed.Array {
			return l.arrayShape(v.keys, elem)
		}
		return l.listShape(v.kind, elem, int(min(v.most, widthLimit+1)))
	}
	return noShape
}

// anyItem returns an item at an unknown index, whose bounds are those of them all.
func (l *lowering) anyItem(list value) value {
	return list.at(l.Assume(l.Field(0, 64), 0, max(list.most-1, 0)))
}
