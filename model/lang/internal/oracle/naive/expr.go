package naive

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// A scope is where an expression is evaluated.
type scope struct {
	*Instance
	now, before *state
	self        process
	locals      map[*typed.Local]value
	move        *move    // nil outside a move
	reader      *process // whom the assumption "reads" confines, if anyone
}

func (in *Instance) scope(now *state, self process) scope {
	return scope{Instance: in, now: now, self: self, locals: map[*typed.Local]value{}}
}

func (s scope) as(p process) scope {
	s.self = p
	return s
}

func (s scope) holds(e *typed.Expr) bool { return e == nil || s.eval(e).n != 0 }

func (s scope) evalAll(args []*typed.Expr) []value {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = s.eval(arg)
	}
	return values
}

func (s scope) bind(local *typed.Local, v value) {
	if local.Declared || local.Assigned {
		s.checkRange(v, local.Type)
	}
	s.locals[local] = v
}

// enter returns the scope of a def or proc.
func (s scope) enter(params []*typed.Local, args []value) scope {
	s.locals = map[*typed.Local]value{}
	for i, param := range params {
		s.bind(param, args[i])
	}
	return s
}

func (s scope) member(kind *typed.Process, id value) process {
	must(0 <= id.n && id.n < s.count(kind))
	return process{kind, id.n}
}

func (s scope) cellOf(ref *typed.Expr) cell {
	if ref.Var.Owner == s.spec.Top {
		return cell{variable: ref.Var}
	}
	return cell{ref.Var, s.member(ref.Var.Owner, s.eval(ref.Args[0])).id}
}

func (s scope) mayRead(owner process) bool {
	if s.reads == "any" || s.reader == nil || *s.reader == s.top() || owner == s.top() || owner == *s.reader {
		return true
	}
	return s.reads == "neighbors" && (s.maySend(owner, *s.reader) || s.maySend(*s.reader, owner))
}

// read gives a variable its start value if it has none yet.
func (s scope) read(c cell) value {
	if _, started := s.now.vars[c]; !started {
		var v value
		own := s.as(c.owner()).enter(nil, nil)
		own.reader = nil
		if c.variable.Start == nil {
			v = pick(s.move.tape, own.universe(c.variable.Type))
		} else {
			v = own.checkRange(own.eval(c.variable.Start), c.variable.Type)
		}
		s.now.vars[c] = v
		if s.move.starts {
			s.tamperAtStart(c)
		}
	}
	return s.now.vars[c]
}

func (s scope) eval(e *typed.Expr) value {
	switch e.Op {
	case typed.Literal:
		return number(e.Int)
	case typed.StringLiteral:
		return value{text: e.String}
	case typed.Block:
		return s.run(e.Stmts).result()
	case typed.Error:
		panic(erred)
	case typed.Enabled:
		return truth(s.enabled(e))
	case typed.ConstRef:
		return s.enter(nil, nil).eval(cmp.Or(s.overrides[e.Const], e.Const.Value))
	case typed.LocalRef:
		return s.locals[e.Local]
	case typed.VarRef:
		c := s.cellOf(e)
		must(s.mayRead(c.owner()))
		return s.read(c)
	case typed.Self:
		return number(s.self.id)
	case typed.Call:
		args := s.evalAll(e.Args)
		if e.Def.Owner != nil {
			s = s.as(s.member(e.Def.Owner, args[0]))
			args = args[1:]
		}
		return s.enter(e.Def.Params, args).eval(e.Def.Body)
	case typed.Let:
		s.bind(e.Local, s.eval(e.Args[0]))
		return s.eval(e.Args[1])
	case typed.If:
		if s.holds(e.Args[0]) {
			return s.eval(e.Args[1])
		}
		return s.eval(e.Args[2])
	case typed.Old:
		s.now = s.before
		return s.eval(e.Args[0])
	case typed.And:
		return truth(s.holds(e.Args[0]) && s.holds(e.Args[1]))
	case typed.Or:
		return truth(s.holds(e.Args[0]) || s.holds(e.Args[1]))
	case typed.Implies:
		return truth(!s.holds(e.Args[0]) || s.holds(e.Args[1]))
	case typed.Slice:
		items := s.eval(e.Args[0]).items
		low, high := int64(0), int64(len(items))
		if e.Args[1] != nil {
			low = s.eval(e.Args[1]).n
		}
		if e.Args[2] != nil {
			high = s.eval(e.Args[2]).n
		}
		must(0 <= low && low <= high && high <= int64(len(items)))
		return list(items[low:high]...)
	case typed.Forall, typed.Exists, typed.Count, typed.Sum, typed.Min, typed.Max,
		typed.The, typed.SetOf, typed.UnionOf, typed.SeqOf, typed.ArrayOf:
		return s.fold(e)
	case typed.UnderDaemon:
		return truth(s.daemon == typed.Daemons[e.Int])
	case typed.Reaches:
		return s.reaches(e)
	case typed.Next, typed.Prev, typed.Neighbors, typed.Weight, typed.Distance, typed.Parent, typed.Children,
		typed.Diameter, typed.EdgeCount:
		return s.lookUp(e)
	}
	return s.apply(e, s.evalAll(e.Args))
}

// apply computes an operator that needs all of its operands.
func (s scope) apply(e *typed.Expr, args []value) value {
	padded := append(slices.Clone(args), value{}, value{})
	a, b := padded[0], padded[1]
	if onMap(e) {
		return applyToMap(e.Op, args)
	}
	switch e.Op {
	case typed.MakeCase:
		return value{n: e.Int, items: a.items}
	case typed.IsCase:
		return truth(a.n == e.Int)
	case typed.CaseOf:
		if a.n != e.Int {
			panic(fmt.Sprintf("%v: member %d is taken for member %d", e.At, a.n, e.Int))
		}
		return list(a.items...)
	case typed.Replace:
		return replaced(a, []int64{position(e, a, b)}, args[2])
	case typed.Sorted:
		return list(slices.SortedFunc(slices.Values(a.items), compare)...)
	case typed.MakeStruct:
		return s.checkRange(list(args...), e.Type)
	case typed.NoneOf, typed.Wrap, typed.MakeSeq:
		return list(args...)
	case typed.Unwrap, typed.Head, typed.FieldOf, typed.Index:
		return a.items[position(e, a, b)]
	case typed.ToID:
		return number(s.member(e.Type.Process, a).id)
	case typed.Connected:
		return truth(s.connected(s.now, s.member(e.Args[0].Type.Process, a), s.member(e.Args[1].Type.Process, b)))
	case typed.Faulty:
		return truth(s.now.health[s.member(e.Process, a)] != up)
	case typed.Not:
		return truth(a.n == 0)
	case typed.Equal:
		return truth(compare(a, b) == 0)
	case typed.NotEqual:
		return truth(compare(a, b) != 0)
	case typed.Less:
		return truth(compare(a, b) < 0)
	case typed.LessEqual:
		return truth(compare(a, b) <= 0)
	case typed.Greater:
		return truth(compare(a, b) > 0)
	case typed.GreaterEqual:
		return truth(compare(a, b) >= 0)
	case typed.In:
		return truth(find(b.items, a) >= 0)
	case typed.Least:
		return slices.MinFunc(args, compare)
	case typed.Greatest:
		return slices.MaxFunc(args, compare)
	case typed.MakeArray:
		keys := s.universe(e.Type.Index)
		must(len(keys) == len(args))
		return value{items: args, keys: keys}
	case typed.MakeSet:
		return setOf(args)
	case typed.Len:
		return number(len(a.items))
	case typed.Tail:
		must(len(a.items) > 0)
		return list(a.items[1:]...)
	case typed.Concat:
		return list(slices.Concat(a.items, b.items)...)
	case typed.Union:
		return setOf(slices.Concat(a.items, b.items))
	case typed.Difference:
		return setOf(slices.DeleteFunc(slices.Clone(a.items), func(v value) bool { return find(b.items, v) >= 0 }))
	case typed.Intersection:
		return setOf(slices.DeleteFunc(slices.Clone(a.items), func(v value) bool { return find(b.items, v) < 0 }))
	case typed.Range:
		return setOf(span(a.n, b.n))
	case typed.Universe:
		return setOf(s.universe(e.Type.Elem))
	case typed.Permutations:
		var arrays []value
		for _, order := range permutations(a.items) {
			arrays = append(arrays, value{items: order.items, keys: s.universe(e.Type.Elem.Index)})
		}
		return setOf(arrays)
	case typed.Subsets:
		return setOf(setsOf(a.items))
	}
	return arithmetic(e.Op, a.n, b.n)
}

// position says which item of whole the selector e means.
func position(e *typed.Expr, whole, index value) int64 {
	var at int64
	switch {
	case e.Op == typed.FieldOf:
		at = e.Int
	case e.Op != typed.Index && e.Op != typed.Replace:
	case e.Args[0].Type.Kind == typed.Array:
		at = int64(find(whole.keys, index))
	default:
		at = index.n
	}
	must(0 <= at && at < int64(len(whole.items)))
	return at
}

func arithmetic(op typed.Op, x, y int64) value {
	a, b := big.NewInt(x), big.NewInt(y)
	switch op {
	case typed.Negate:
		a.Neg(a)
	case typed.Abs:
		a.Abs(a)
	case typed.Add:
		a.Add(a, b)
	case typed.Subtract:
		a.Sub(a, b)
	case typed.Multiply:
		a.Mul(a, b)
	case typed.BitAnd:
		a.And(a, b)
	case typed.Divide, typed.Modulo:
		must(y != 0)
		ratio := new(big.Rat).SetFrac(a, b)
		floor := new(big.Int).Div(ratio.Num(), ratio.Denom()) // the denominator is positive
		if op == typed.Divide {
			a = floor
		} else {
			a.Sub(a, floor.Mul(floor, b))
		}
	case typed.Pow:
		must(y >= 0)
		a.Exp(a, big.NewInt(min(y, 64+y%2)), nil) // past 64, only the parity matters
	default:
		panic(fmt.Sprintf("operator %d has no value in a state", op))
	}
	if !a.IsInt64() {
		panic(tooLarge)
	}
	return number(a.Int64())
}

func (s scope) lookUp(e *typed.Expr) value {
	var nodes [2]int
	for i, id := range s.evalAll(e.Args) {
		nodes[i] = int(s.member(e.Process, id).id)
	}
	graph := s.graphs[e.Process]
	p := nodes[0]
	q := nodes[1]
	ids := func(nodes []int) (set value) {
		for _, node := range nodes {
			set.items = append(set.items, number(node))
		}
		return setOf(set.items)
	}
	defined := func(n int64, ok bool) value {
		must(ok)
		return number(n)
	}
	switch e.Op {
	case typed.Next:
		return number(graph.Next(p))
	case typed.Prev:
		return number(graph.Prev(p))
	case typed.Neighbors:
		return ids(graph.Neighbors(p))
	case typed.Children:
		return ids(graph.Children(p))
	case typed.Weight:
		return defined(graph.Weight(p, q))
	case typed.Distance:
		return defined(graph.Distance(p, q))
	case typed.Parent:
		if parent, ok := graph.Parent(p); ok {
			return list(number(parent))
		}
		return list()
	case typed.Diameter:
		return number(graph.Diameter())
	}
	return number(graph.EdgeCount())
}
