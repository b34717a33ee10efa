package check

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/spelling"
)

// linearized returns the object that a linearizable property names, or nil.
func (c *checker) linearized(name syntax.Span) *typed.Object {
	if e := c.top.names[name.Text]; e != nil && e.module != nil {
		c.errorf(name.At, "%s is a module, and linearizable takes an object; write refines name: %[1]s with v = e",
			name.Text)
	} else if e := c.lookup("object", name); e != nil {
		return e.object.Object
	}
	return nil
}

// refinement checks the body of a refines property.
func (c *checker) refinement(d *syntax.Refinement) *typed.Refinement {
	name, e := d.Abstract, c.top.names[d.Abstract.Text]
	switch {
	case e != nil && e.object != nil:
		c.errorf(name.At, "%s is an object, and refines takes a module; write linearizable name: %[1]s", name.Text)
		return nil
	case e == nil || e.module == nil:
		c.offerTopLevel(name, "module")
		c.errorf(name.At, `unknown module %q%s; a spec is refined once it is imported, as in import "spec.mc" as %[1]s`,
			name.Text, c.suggest(name.Text, maps.Keys(c.topLevel("module"))))
		return nil
	case !c.use(e, name.At):
		return nil
	}
	c.index.use(name, e.At)
	inner := e.module.checker
	c.refuseDaemonInParameters(e.module)
	r := &typed.Refinement{Name: name.Text, Abstract: inner.spec}
	seen := map[string]syntax.Span{}
	for _, source := range d.Mappings {
		written := syntax.Span{At: source.Variable.At, Text: pathText(source.Variable)}
		v := c.mappedVariable(inner, name.Text, source.Variable)
		if v == nil || !c.unique(seen, "a value for", written) {
			c.expr(source.Value, invalid)
			continue
		}
		m := typed.Mapping{Name: written.Text, At: written.At, Var: v, Type: v.Type}
		if v.Owner.Count != nil {
			m.Type = arrayOf(v.Owner.ID, v.Type)
		}
		m.Value = c.mappedValue(source.Value, name.Text+"."+m.Name, m.Type)
		if v.Owner.Count != nil {
			m.Value = c.unwrap(m.Value)
		}
		r.Mappings = append(r.Mappings, m)
	}
	return r
}

// refuseDaemonInParameters refuses a value that the module would work out anew, under its own daemon.
func (c *checker) refuseDaemonInParameters(m *module) {
	asksDaemon := func(e *typed.Expr) bool { return e.Op == typed.UnderDaemon }
	for _, override := range m.decl.Overrides {
		param := m.checker.topLevel("param")[override.Name.Text]
		if param != nil && walk.Any(param.constant.Value, asksDaemon) {
			c.errorf(override.Values[0].At, "a module that is refined has a daemon of its own, so its parameters "+
				"cannot depend on this spec's; pass a param instead")
		}
	}
}

// mappedVariable returns the variable of a module that v or Node.v names, or nil.
func (c *checker) mappedVariable(inner *checker, module string, source *syntax.Expr) *typed.Var {
	owner, name := inner.top, source.Word
	if source.Kind == syntax.Select && source.Args[0].Kind == syntax.Name {
		base := source.Args[0].Text
		switch e := inner.top.names[base]; {
		case e != nil && e.process != nil:
			c.index.use(source.Args[0].Word, e.At)
			owner = e.process
		case e == nil && base == module:
			c.errorf(source.At, "the left side is always a variable of %s; write just %s", module, name.Text)
			return nil
		case e == nil:
			c.errorf(source.Args[0].At, "%s has no process %s%s", module, base,
				spelling.Choices(base, slices.Sorted(maps.Keys(inner.topLevel("process")))))
			return nil
		}
	}
	if owner == inner.top && source.Kind != syntax.Name {
		c.errorf(source.At, "a variable is mapped whole; write v = e for a global, "+
			"or Node.v = [e for p in S] for the copies of all processes")
		return nil
	}
	switch e := c.find(owner.names, name); {
	case e == nil:
		c.errorf(name.At, "%s has no variable %s%s", module, pathText(source),
			spelling.Choices(pathText(source), variableNames(inner.spec)))
	case e.Keyword == "param":
		c.errorf(name.At, `%s is a parameter; set it in the import, as in import "..." as %s(%[1]s = ...)`,
			e.Text, module)
	case e.variable == nil:
		c.errorf(name.At, "%s is a %s of %s; only variables are mapped", e.Text, e.Keyword, module)
	default:
		return e.variable
	}
	return nil
}

// variableNames lists the variables of a spec as a mapping names them.
func variableNames(spec *typed.Spec) (names []string) {
	for _, v := range spec.Top.Vars {
		names = append(names, v.Name)
	}
	for _, p := range spec.Processes {
		for _, v := range p.Vars {
			names = append(names, p.Name+"."+v.Name)
		}
	}
	return names
}
