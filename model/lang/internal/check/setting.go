package check

import (
	"errors"
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// settings checks the assumption lines and the tests, after the properties.
func (c *checker) settings(decls []syntax.Decl) {
	own := c.loader.own
	var imported, written []*syntax.Assumption
	tests := map[string]syntax.Span{}
	for _, decl := range decls {
		switch d := decl.(type) {
		case *syntax.Assumption:
			if d.At.File == own {
				written = append(written, d)
			} else {
				imported = append(imported, d)
			}
		case *syntax.Test:
			// The tests of an imported file are about that file alone.
			if d.At.File != own {
				continue
			}
			if c.unique(tests, "test", d.Span) {
				c.spec.Tests = append(c.spec.Tests, c.test(d))
			}
		}
	}
	c.assumeAll(&c.spec.Assumptions, imported)
	c.assumeAll(&c.spec.Assumptions, written)
}

func (c *checker) assumeAll(into *typed.Assumptions, lines []*syntax.Assumption) {
	seen := map[string]syntax.Span{}
	for _, a := range lines {
		c.unique(seen, "the assumption", syntax.Span{At: a.At, Text: a.Keyword})
		c.assume(into, a)
	}
}

func (c *checker) test(d *syntax.Test) *typed.Test {
	t := &typed.Test{Name: d.Name, At: d.At, Fails: texts(d.Fails), Holds: texts(d.Holds)}
	c.index.doubt(d)
	t.Setting.Params = c.overrides(d.Overrides)
	c.assumeAll(&t.Setting.Assumptions, d.Assumptions)
	seen := map[string]syntax.Span{}
	for _, name := range slices.Concat(d.Fails, d.Holds) {
		c.offerVerdicts(name)
		if verdict, ok := c.verdicts[name.Text]; ok {
			if name.Text != "assert" {
				c.index.use(name, verdict.At)
			}
			c.unique(seen, "a verdict on", name)
		} else if why := unjudged[name.Text]; why != "" {
			c.errorf(name.At, "%s", why)
		} else {
			c.errorf(name.At, "unknown property %q%s", name.Text, c.suggest(name.Text, maps.Keys(c.verdicts)))
		}
	}
	return t
}

// unjudged says why a test cannot name a built-in property.
var unjudged = map[string]string{
	"error":    "a run-time error always fails a test, so it cannot be expected; use an assert",
	"assert":   "this spec has no assert without a name",
	"deadlock": "deadlock is not checked in a spec that allows it, or uses final, stabilizes or terminates",
	"unread":   "unread is not checked in a spec without messages",
}

func (c *checker) overrides(sources []syntax.Override) (overrides []typed.Override) {
	replaced := map[*entity]*entity{}
	var params []*entity
	for _, source := range sources {
		name := source.Name
		e := c.top.names[name.Text]
		c.offerTopLevel(name, "param")
		if e != nil {
			c.index.use(name, e.At)
		}
		switch {
		case e == nil:
			declared := slices.Sorted(maps.Keys(c.topLevel("param")))
			c.errorf(name.At, "unknown parameter %q%s", name.Text, spelling.Choices(name.Text, declared))
		case e.Keyword != "param":
			c.errorf(name.At, "%s is a %s; only a param can be set", name.Text, e.Keyword)
		case replaced[e] != nil:
			c.errorf(name.At, "%s is set twice; for several values write %[1]s=a,b", name.Text)
		default:
			replaced[e] = &entity{Definition: &syntax.Definition{Span: name}}
			params = append(params, e)
			leave := c.enter(&scope{owner: c.top, user: replaced[e]})
			values := mapped(source.Values, func(value *syntax.Expr) *typed.Expr {
				return c.overrideValue(value, e.typ)
			})
			overrides = append(overrides, typed.Override{Param: e.constant, Values: values})
			leave()
		}
	}
	c.refuseCycles(params, replaced, func(e *entity) {
		c.errorf(e.At, "with this setting, %s depends on itself", e.Text)
	})
	return overrides
}

func (c *checker) overrideValue(source *syntax.Expr, t *typed.Type) *typed.Expr {
	sweeps := numeric(t) || t.Kind == typed.Optional && numeric(t.Elem)
	if sweeps && source.Kind == syntax.Binary && source.Word.Text == ".." {
		t = anySet
	}
	// A shell takes the quotes off -p name="text".
	inFlag := c.strings.outer != nil
	if inFlag && hinted(t, typed.String) != nil && source.Kind == syntax.Name && c.isUnknown(source.Text) {
		return c.convert(c.stringLiteral(source), t)
	}
	return c.constant(source, t, "a parameter")
}

// Setting checks the texts of the flags that override parameters and assumptions.
// An empty text leaves an assumption as it is. The error is a diagnostic.List
// whose messages name the flags.
func (c *Checked) Setting(params []string, assumed system.Assumptions) (typed.Setting, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	child := c.checker.forText(system.Source{})
	var setting typed.Setting
	var overrides []syntax.Override
	for _, text := range params {
		overrides = append(overrides, parseFlag(child, "-p", text, syntax.ParseOverrides)...)
	}
	setting.Params = child.overrides(overrides)
	flags := [][2]string{
		{"network", assumed.Network}, {"faults", assumed.Faults}, {"daemon", assumed.Daemon},
		{"fairness", assumed.Fairness}, {"topology", assumed.Topology}, {"timeouts", assumed.Timeouts},
		{"reads", assumed.Reads},
	}
	for _, flag := range flags {
		if flag[1] == "" {
			continue
		}
		if name := fileInFlag(flag[1]); flag[0] == "topology" && name != "" {
			written := syntax.Span{At: system.Position{File: "--topology " + flag[1]}, Text: name}
			setting.Assumptions.Topology = child.readTopology(written, name, readFile)
			continue
		}
		parse := func(source system.Source) (*syntax.Assumption, error) {
			return syntax.ParseAssumption(flag[0], source)
		}
		if a := parseFlag(child, "--"+flag[0], flag[1], parse); a != nil {
			child.assume(&setting.Assumptions, a)
		}
	}
	if len(child.errors) == 0 {
		setting.Strings = child.strings.list
		return setting, nil
	}
	for _, err := range child.errors {
		err.At, err.Line = system.Position{File: err.At.File}, ""
	}
	return typed.Setting{}, child.errors
}

// parseFlag reads a flag's text as a source that is named like the whole flag.
func parseFlag[T any](c *checker, flag, text string, parse func(system.Source) (T, error)) (parsed T) {
	source, err := syntax.Decode(flag+" "+text, []byte(text))
	if err == nil {
		parsed, err = parse(source)
	}
	if list, ok := errors.AsType[diagnostic.List](err); ok {
		c.errors = append(c.errors, list...)
	}
	return parsed
}
