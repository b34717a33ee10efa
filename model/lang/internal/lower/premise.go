package lower

import (
	"regexp"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// premiseLimit is the most premises that are watched in one condition. One with more has none.
const premiseLimit = 64

// A premise is a condition under which a part of another condition demands something.
type premise struct {
	text string
	// met is true where the premise is, for some instance of the quantifiers around it.
	// It evaluates nothing that the whole condition does not, provided that is true.
	met *typed.Expr
}

// premises are those of a condition, which is true wherever none of them is met, unless
// it is partial: it then also demands something outright.
type premises struct {
	list    []premise
	partial bool
}

func premisesOf(e *typed.Expr) premises {
	if found := gatherPremises(e); len(found.list) <= premiseLimit {
		return found
	}
	return premises{partial: true}
}

func gatherPremises(e *typed.Expr) premises {
	switch e.Op {
	case typed.And:
		return gatherPremises(e.Args[0]).and(gatherPremises(e.Args[1]))
	case typed.Implies:
		return gatherPremises(e.Args[1]).given(e.Args[0])
	case typed.Or:
		// In "faulty(p) || (P -> Q)", the implication matters where the left side is false.
		if right := gatherPremises(e.Args[1]); !right.partial && len(right.list) > 0 {
			return right.given(negated(e.Args[0]))
		}
	case typed.Forall:
		inner := gatherPremises(e.Args[0])
		if e.Where != nil {
			inner = inner.given(e.Where)
		}
		return inner.within(e, func(some, met *typed.Expr) {
			some.Op, some.Where, some.Args[0] = typed.Exists, nil, met
		})
	case typed.Let:
		return gatherPremises(e.Args[1]).within(e, func(let, met *typed.Expr) { let.Args[1] = met })
	case typed.Call:
		return gatherPremises(e.Def.Body).within(e, func(call, met *typed.Expr) {
			def := *e.Def
			def.Body = met
			call.Def = &def
		})
	case typed.If:
		never := &typed.Expr{Op: typed.Literal, Type: e.Type, At: e.At, Text: "false"}
		then := gatherPremises(e.Args[1]).within(e, func(branch, met *typed.Expr) {
			branch.Args[1], branch.Args[2] = met, never
		})
		return then.and(gatherPremises(e.Args[2]).within(e, func(branch, met *typed.Expr) {
			branch.Args[1], branch.Args[2] = never, met
		}))
	}
	return premises{partial: e.Op != typed.Literal || e.Int == 0}
}

func negated(e *typed.Expr) *typed.Expr {
	return &typed.Expr{Op: typed.Not, Type: e.Type, At: e.At, Text: "!(" + e.Text + ")", Args: []*typed.Expr{e}}
}

// and returns the premises of a conjunction. It keeps just enough to exceed the limit.
func (p premises) and(q premises) premises {
	list := slices.Concat(p.list, q.list)
	return premises{list[:min(len(list), premiseLimit+1)], p.partial || q.partial}
}

// given returns the premises of an implication, from its left side and those of its right.
func (p premises) given(left *typed.Expr) (implied premises) {
	if p.partial || len(p.list) == 0 {
		implied.list = []premise{{left.Text, left}}
	}
	for _, inner := range p.list {
		both := &typed.Expr{Op: typed.And, Type: left.Type, At: left.At, Args: []*typed.Expr{left, inner.met}}
		implied.list = append(implied.list, premise{conjunct(left.Text) + " && " + conjunct(inner.text), both})
	}
	return implied
}

// within puts each premise, by place, into a copy of the expression that encloses it.
func (p premises) within(e *typed.Expr, place func(copied, met *typed.Expr)) premises {
	for i := range p.list {
		copied := *e
		copied.Args = slices.Clone(e.Args)
		place(&copied, p.list[i].met)
		p.list[i].met = &copied
	}
	return p
}

var looserThanAnd = regexp.MustCompile(`\|\||->|\b(forall|exists|if|let)\b`)

// conjunct returns a condition's text as it can stand beside "&&".
func conjunct(text string) string {
	if looserThanAnd.MatchString(text) {
		return "(" + text + ")"
	}
	return text
}
