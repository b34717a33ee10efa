package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Each function here is called where the checker looks for a name among some. It does nothing
// unless the name is syntax.Cursor, and then notes them all.

// An Offer is a name that could stand at the cursor. It spans its declaration, and has no position if it is built in.
type Offer struct {
	syntax.Span
	// Unfit says that the name is in scope, but has not the type or the kind that the place asks for.
	Unfit bool
	// Word says that it is one of the fixed words of its place, such as fifo after network.
	Word bool
}

func (c *checker) atCursor(name syntax.Span) bool {
	return c.index != nil && name.Text == syntax.Cursor
}

func (c *checker) offer(name syntax.Span, o Offer) {
	if c.atCursor(name) && o.Text != syntax.Cursor && o.Text != "_" && o.Text != "" {
		c.index.Offers = append(c.index.Offers, o)
	}
}

func (c *checker) offerWords(name syntax.Span, words []string) {
	for _, word := range words {
		c.offer(name, Offer{Span: syntax.Span{Text: word}, Word: true})
	}
}

func (c *checker) offerEntities(name syntax.Span, names map[string]*entity) {
	if c.atCursor(name) {
		for _, e := range names {
			c.offer(name, Offer{Span: e.Span})
		}
	}
}

func (c *checker) offerTopLevel(name syntax.Span, keyword string) {
	if c.atCursor(name) {
		c.offerEntities(name, c.topLevel(keyword))
	}
}

func (c *checker) offerFields(name syntax.Span, structs ...*typed.Type) {
	for _, t := range structs {
		for _, field := range t.Fields {
			c.offer(name, Offer{Span: syntax.Span{At: field.At, Text: field.Name}, Word: t.Tuple})
		}
	}
}

func (c *checker) offerMembers(name syntax.Span, enum *typed.Type) {
	for i, member := range enum.Enum.Members {
		c.offer(name, Offer{Span: syntax.Span{At: enum.Enum.At[i], Text: member}})
	}
}

func (c *checker) offerOperations(name syntax.Span, o *object) {
	for _, op := range o.Operations {
		c.offer(name, Offer{Span: syntax.Span{At: op.At, Text: op.Name}})
	}
}

func (c *checker) offerVerdicts(name syntax.Span) {
	if c.atCursor(name) {
		for verdict, span := range c.verdicts {
			c.offer(name, Offer{
				Span: syntax.Span{At: span.At, Text: verdict}, Word: slices.Contains(builtinProperties, verdict),
			})
		}
	}
}

// offerModule offers what an importer can use.
func (c *checker) offerModule(name syntax.Span, inner *checker) {
	if !c.atCursor(name) {
		return
	}
	for _, e := range inner.top.names {
		if inner.obstacle(e) == "" {
			c.offer(name, Offer{Span: e.Span})
		}
	}
	for member, enums := range inner.members {
		c.offer(name, Offer{Span: memberSpan(enums[0], member)})
	}
}

func memberSpan(enum *typed.Type, member string) syntax.Span {
	return syntax.Span{At: enum.Enum.At[memberNumber(enum, member)], Text: member}
}

// offerTargets offers the names with which a statement can start, and reports whether it did.
func (c *checker) offerTargets(name syntax.Span) bool {
	if !c.atCursor(name) {
		return false
	}
	for _, l := range c.locals {
		c.offer(name, Offer{Span: syntax.Span{At: l.At, Text: l.Name}})
	}
	for _, names := range []map[string]*entity{c.owner.names, c.top.names} {
		for _, e := range names {
			if e.variable != nil || e.proc != nil || e.process != nil {
				c.offer(name, Offer{Span: e.Span})
			}
		}
	}
	return true
}

// offerScope offers every name in sight. One that hides another comes before it.
func (c *checker) offerScope(name syntax.Span, u use) {
	if !c.atCursor(name) {
		return
	}
	fits := map[string]bool{}
	declared, builtIn := c.namesFor(u)
	for _, fitting := range slices.Concat(declared, builtIn) {
		fits[fitting] = true
	}
	// A condition may start with a value of any type, as in x > 0.
	choosy := u.called != "" || u.hint != nil && u.hint.Kind != typed.Bool
	offer := func(span syntax.Span) { c.offer(name, Offer{Span: span, Unfit: choosy && !fits[span.Text]}) }
	for _, l := range c.locals {
		offer(syntax.Span{At: l.At, Text: l.Name})
	}
	if wanted := held(u.hint); wanted != nil && wanted.Enum != nil {
		c.offerMembers(name, wanted)
	}
	for _, names := range []map[string]*entity{c.owner.names, c.top.names} {
		for _, e := range names {
			if e.proc == nil || u.called == "proc" {
				offer(e.Span)
			}
		}
	}
	for member, enums := range c.members {
		offer(memberSpan(enums[0], member))
	}
	for _, word := range slices.Concat(keysOf(builtins), keysOf(c.builtinValues()), []string{"network", "link"}) {
		offer(syntax.Span{Text: word})
	}
}
