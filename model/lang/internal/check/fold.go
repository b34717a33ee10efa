package check

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

var folds = map[string]typed.Op{
	"forall": typed.Forall, "exists": typed.Exists, "count": typed.Count, "sum": typed.Sum,
	"min": typed.Min, "max": typed.Max,
}

// binders brings the names of a binder list into scope. Elem is the hint for the
// elements of the sets.
func (c *checker) binders(sources []syntax.Binder, elem *typed.Type) (binders []typed.Binder) {
	seen := map[string]syntax.Span{}
	for _, source := range sources {
		if c.isInFlight(source.In) {
			from, to := c.link(source.In)
			for _, pattern := range source.Patterns {
				inFlight := &typed.InFlight{From: from, To: to}
				inFlight.Message, inFlight.Fields = c.pattern(pattern)
				binders = append(binders, typed.Binder{InFlight: inFlight})
			}
			continue
		}
		in := c.domain(source.In, elem)
		c.refuseIndexAndValue(source, in)
		t := loose(elemHint(in.Type))
		if in.Op == typed.Universe {
			t = in.Type.Elem
		}
		for _, pattern := range source.Patterns {
			if pattern.Fields != nil && !failed(in) {
				c.errorf(pattern.Name.At, "a pattern matches only messages in network or link(p, q)")
			}
			for _, field := range pattern.Fields {
				c.bind(field, invalid)
			}
			if pattern.Name.Text != "_" {
				c.unique(seen, "the name", pattern.Name)
			}
			element := c.bind(pattern.Name, t)
			// The elements of a set have no earlier selves, but those of a sequence or array do.
			element.current = c.allowOld && in.Type.Kind != typed.Set && c.readsNow(in)
			binders = append(binders, typed.Binder{Local: element.Local, In: in})
		}
	}
	return binders
}

// refuseIndexAndValue refuses "for i, v in sequence". It would give every pair of
// elements, where other languages give each index with its element.
func (c *checker) refuseIndexAndValue(source syntax.Binder, in *typed.Expr) {
	if !source.AfterFor || len(source.Patterns) != 2 || in.Type.Kind != typed.Seq && in.Type.Kind != typed.Array {
		return
	}
	first := source.Patterns[0].Name
	second := source.Patterns[1].Name
	list := source.In.Text
	indices := "0..len(" + list + ")-1"
	if source.In.Kind == syntax.Binary {
		list = "(" + list + ")"
	}
	if in.Type.Kind == typed.Array && in.Type.Index.Name != "" {
		indices = in.Type.Index.Name
	}
	c.errorf(first.At, `two names here would not be an index and its element; for that write "for %s in %s" `+
		`and use %s[%[1]s], and for every pair of elements "for %[1]s in %[3]s, %[4]s in %[3]s"`,
		first.Text, indices, list, second.Text)
}

func (c *checker) isInFlight(source *syntax.Expr) bool {
	return c.isBuiltin(source, "network") || source.Kind == syntax.Call && c.callsBuiltin(source, "link")
}

// link returns the ends of link(p, q), and nils for the whole network.
func (c *checker) link(source *syntax.Expr) (from, to *typed.Expr) {
	if source.Kind != syntax.Call {
		return nil, nil
	}
	if !c.takes(source, 2) {
		return nil, nil
	}
	return c.id(c.value(source.Args[1], intType)), c.id(c.value(source.Args[2], intType))
}

// pattern binds the fields of a message. The pattern _ matches every message.
func (c *checker) pattern(source syntax.Pattern) (message *typed.Message, fields []*typed.Local) {
	if source.Name.Text == "_" && source.Fields == nil {
		return nil, nil
	}
	var types []typed.Field
	e := c.lookup("message", source.Name)
	usable := e != nil && c.use(e, source.Name.At)
	if usable && e.typ != invalid {
		message, types = e.message, e.typ.Fields
		if source.Fields != nil && len(source.Fields) != len(types) {
			c.errorf(source.Name.At, "%s has %s, found %s; _ ignores one",
				e.Text, plural(len(types), "field"), plural(len(source.Fields), "name"))
		}
	}
	for i, name := range source.Fields {
		t := invalid
		if len(source.Fields) == len(types) {
			t = loose(types[i].Type)
		}
		fields = append(fields, c.bindNew(name, t))
	}
	return message, fields
}

// bindNew binds a name in a pattern, where an old name would look like a test for
// equality. It returns nil for _.
func (c *checker) bindNew(name syntax.Span, t *typed.Type) *typed.Local {
	if name.Text == "_" {
		return nil
	}
	what := ""
	if e := c.declared(name.Text); c.locals[name.Text] != nil {
		what = "a local name"
	} else if e != nil && (e.variable != nil || e.constant != nil || e.process != nil) {
		what = "a " + e.Keyword
	} else if c.members[name.Text] != nil {
		what = "an enum member"
	}
	if what != "" {
		c.errorf(name.At, "a pattern binds new names, and %s is %s; pick another and compare the two", name.Text, what)
	}
	return c.bind(name, t).Local
}

func (c *checker) fold(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	defer c.unbind(len(c.bound))
	word := source.Word.Text
	e := node(source, folds[word], intType)
	e.Binders = c.binders(source.Binders, nil)
	e.Where = c.condition(source.Where)
	if len(source.Args) == 0 {
		return c.bareFold(source, e)
	}
	switch e.Op {
	case typed.Forall, typed.Exists:
		body := c.condition(source.Args[0])
		if e.Where != nil { // a temporal quantifier cannot filter by the state, but its body can
			connective := map[typed.Op]typed.Op{typed.Forall: typed.Implies, typed.Exists: typed.And}[e.Op]
			body = derive(body, connective, boolType, e.Where, body)
			e.Where = nil
		}
		e.Type, e.Args = boolType, []*typed.Expr{body}
	case typed.Count:
		body := c.condition(source.Args[0])
		if e.Where != nil {
			body = derive(body, typed.And, boolType, e.Where, body)
		}
		e.Where = body
	case typed.Sum:
		e.Args = []*typed.Expr{c.exprAs(source.Args[0], intType)}
	default:
		e.Args = []*typed.Expr{c.withFullType(c.expr(source.Args[0], hint))}
		e.Type = c.unifyOrdered(source.At, e.Args)
	}
	return e
}

// bareFold finishes a fold that has no colon and body.
func (c *checker) bareFold(source *syntax.Expr, e *typed.Expr) *typed.Expr {
	word := source.Word.Text
	switch shadow := c.declared(word); {
	case shadow != nil && shadow.Keyword == "def":
		return c.fail(source.At,
			"this could be the built-in %s or the def; add parentheses around the argument to call the def", word)
	case e.Op == typed.Exists:
		e.Type = boolType
		e.Args = []*typed.Expr{cmp.Or(e.Where, scalar(source, boolType, 1))}
		e.Where = nil
	case e.Op != typed.Count:
		example := word + "(x in S: e)"
		if e.Op == typed.Forall {
			example = "forall x in S: P"
		}
		return c.fail(source.At, `expected ":" and a body, as in %s`, example)
	}
	return e
}

// foldAll is sum(S), min(S) or max(S).
func (c *checker) foldAll(source *syntax.Expr, op typed.Op, hint *typed.Type) *typed.Expr {
	in := c.domain(source.Args[1], hint)
	if failed(in) {
		return bad()
	}
	l, item := c.temporary(in, in.Type.Elem)
	e := node(source, op, intType, item)
	e.Binders = []typed.Binder{{Local: l, In: in}}
	if op == typed.Sum {
		e.Args[0] = c.convert(item, intType)
	} else {
		e.Type = c.unifyOrdered(source.At, e.Args)
	}
	return e
}

func (c *checker) comprehension(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	defer c.unbind(len(c.bound))
	mark, array := len(c.serials), hinted(hint, typed.Array)
	var over *typed.Type
	if source.Kind == syntax.Filter {
		over = elemHint(hint)
	} else if array != nil {
		over = array.Index
	}
	e := node(source, typed.SetOf, invalid)
	e.Binders = c.binders(source.Binders, over)
	e.Where = c.condition(source.Where)
	first := e.Binders[0]
	var item *typed.Expr
	if source.Kind != syntax.Filter {
		item = c.expr(source.Args[0], elemHint(hint))
		if want := elemHint(hint); want != nil && incomplete(item.Type) { // [none for p in Node]
			item = cmp.Or(c.coerce(item, want), item)
		}
		item = c.withFullType(item)
	} else if len(e.Binders) == 1 && first.Local != nil {
		item = reference(first.Local, e)
		item.Text = first.Local.Name
	} else {
		return c.fail(source.At, "say what the set holds, as in {e for x in S, y in T: P}")
	}
	e.Args = []*typed.Expr{item}
	switch {
	case slices.ContainsFunc(e.Binders, func(b typed.Binder) bool { return b.In != nil && failed(b.In) }):
	case source.Kind != syntax.ListOf:
		e.Type = container(typed.Set, loose(item.Type))
	case array != nil && len(e.Binders) == 1 && e.Where == nil && c.canIndex(first.In, mark):
		e.Op = typed.ArrayOf
		e.Type = arrayOf(within(first.In), loose(item.Type))
	case hint != invalid && c.inOrder(source, e.Binders):
		e.Op = typed.SeqOf
		e.Type = container(typed.Seq, loose(item.Type))
	}
	return e
}

// canIndex reports whether set is fit to be the indices of an array.
func (c *checker) canIndex(set *typed.Expr, mark int) bool {
	return set != nil && set.Type.Kind == typed.Set && c.fixed(set, mark) && indexes(within(set))
}

// inOrder refuses a sequence whose order would come from something that has none.
func (c *checker) inOrder(source *syntax.Expr, binders []typed.Binder) bool {
	for _, b := range binders {
		if b.InFlight != nil {
			c.errorf(source.At, "messages in flight have no order to make a sequence of; use a set, count or sum")
			return false
		}
		t := b.In.Type
		if t.Kind == typed.Set && anyPart(t.Elem, symmetric) || t.Kind == typed.Array && symmetric(t.Index) {
			c.errorf(source.At,
				"symmetric values have no order to make a sequence in; use a set, or give this an array type")
			return false
		}
	}
	return true
}

// reaches checks reaches(a, b, (x, y) => P), whose nodes are all the values of
// the type of a and b unless the relation names a set.
func (c *checker) reaches(source *syntax.Expr, _ *typed.Type) *typed.Expr {
	defer c.unbind(len(c.bound))
	ends, relation := c.together(source.Args[1:3], nil), source.Args[3]
	if relation.Kind != syntax.Lambda || len(relation.Binders[0].Patterns) != 2 {
		return c.fail(relation.At, "expected a relation such as (x, y) => y in x.waits_for")
	}
	ends[0] = c.unwrap(ends[0])
	ends[1] = c.unwrap(ends[1])
	nodes := bad()
	if in := relation.Binders[0].In; in != nil {
		nodes = c.ofKind(typed.Set, in, ends[0].Type)
	} else if t := nodeType(ends[0].Type, ends[1].Type); t != nil {
		nodes = node(relation, typed.Universe, container(typed.Set, t))
	} else if !failed(ends...) {
		c.errorf(relation.At, "the nodes do not follow from the ends; name their set, as in (x, y in 0..N-1) => P")
	}
	t := loose(elemHint(nodes.Type))
	e := node(source, typed.Reaches, boolType, c.convert(ends[0], t), c.convert(ends[1], t))
	seen := map[string]syntax.Span{}
	for _, pattern := range relation.Binders[0].Patterns {
		c.unique(seen, "the name", pattern.Name)
		e.Binders = append(e.Binders, typed.Binder{Local: c.bind(pattern.Name, t).Local, In: nodes})
	}
	e.Where = c.condition(relation.Args[0])
	return e
}

// nodeType is the finite type that a path from an a to a b runs through, or nil.
func nodeType(a, b *typed.Type) *typed.Type {
	switch {
	case finite(loose(a)) && !incomplete(a):
		return loose(a)
	case finite(loose(b)) && !incomplete(b):
		return loose(b)
	case a.Name != "" && a.Name == b.Name && finite(a):
		return a
	}
	return nil
}
