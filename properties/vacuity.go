package properties

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// A vacuity finds out whether a claim that holds does so for want of a true premise.
// Whatever it cannot decide counts as met, so that it says nothing rather than too much.
type vacuity struct {
	claim system.Property
	atoms []system.Atom
	flags []bool // for each of claim.Premises, whether the search met it
	// possible reports whether some fair run satisfies a formula, at its start or anywhere.
	possible func(f *system.Formula, anywhere bool) bool

	texts []string        // of the premises, in order of appearance
	met   map[string]bool // by text, so that one instance of a quantifier speaks for all
}

// noteVacuity amends the result of a claim, given the Fired of a complete search.
// Only a temporal claim needs possible.
func (c *checker) noteVacuity(claim int, fired []bool, possible func(*system.Formula, bool) bool) {
	result := c.results[claim]
	if result.Verdict != Holds {
		return
	}
	v := vacuity{
		claim: c.info.Properties[claim], atoms: c.info.Atoms, possible: possible, met: map[string]bool{},
	}
	if len(v.claim.Premises) > 0 {
		v.flags = c.metPremises(claim, fired)
	}
	switch v.claim.Kind {
	case system.Temporal:
		result.Vacuous = v.formula(v.claim.Formula, false) && len(v.texts) > 0
	case system.Invariant, system.FinalStates:
		result.Vacuous = v.condition(v.atoms[v.claim.Atom].Text)
	case system.StepInvariant:
		result.Vacuous = v.condition("")
	default:
		return
	}
	result.Reason = v.reason(result.Vacuous)
	c.results[claim] = result
}

func (v *vacuity) note(text string, met bool) {
	if _, known := v.met[text]; !known {
		v.texts = append(v.texts, text)
	}
	v.met[text] = v.met[text] || met
}

// condition reports whether a condition, known by its text, holds vacuously.
func (v *vacuity) condition(text string) bool {
	found, vacuous := false, true
	for i, premise := range v.claim.Premises {
		if premise.In == text {
			v.note(premise.Text, v.flags[i])
			found, vacuous = true, vacuous && !v.flags[i] && !premise.Partial
		}
	}
	return found && vacuous
}

// formula reports whether a formula holds vacuously, at the start of a run or anywhere.
func (v *vacuity) formula(f *system.Formula, anywhere bool) bool {
	switch f.Op {
	case system.Holds:
		return v.condition(v.atoms[f.Atom].Text)
	case system.Always, system.Eventually:
		return v.formula(f.Args[0], true)
	case system.LeadsTo:
		return v.neverMet(f.Args[0], true) || v.formula(f.Args[1], true)
	case system.And:
		vacuous := true
		for _, arg := range f.Args {
			vacuous = v.formula(arg, anywhere) && vacuous
		}
		return vacuous
	case system.Or:
		// An implication is "!P || Q", or just "!P" if P is a false constant.
		if len(f.Args) == 0 || len(f.Args) > 2 || f.Args[0].Op != system.Not || f.Args[0].For != "" {
			return false
		}
		return v.neverMet(f.Args[0].Args[0], anywhere) || len(f.Args) == 2 && v.formula(f.Args[1], anywhere)
	}
	return false
}

func (v *vacuity) neverMet(premise *system.Formula, anywhere bool) bool {
	text := premise.Text
	if !anywhere && premise.Op == system.Holds {
		text = "initially " + text
	}
	// A search for a run is not repeated for each instance of a quantifier.
	met := v.met[text] && premise.Op != system.Holds || v.possible(premise, anywhere)
	v.note(text, met)
	return !met
}

// reason names the premises that no instance meets.
func (v *vacuity) reason(vacuous bool) string {
	var unmet []string
	for _, text := range slices.DeleteFunc(v.texts, func(text string) bool { return v.met[text] }) {
		unmet = append(unmet, "“"+strings.Join(strings.Fields(text), " ")+"”")
	}
	var reason string
	switch last := len(unmet) - 1; {
	case last < 0 && !vacuous:
		return ""
	case last < 0:
		reason = "its premises never hold together"
	case last == 0:
		reason = unmet[0] + " never holds"
	default:
		reason = strings.Join(unmet[:last], ", ") + " and " + unmet[last] + " never hold"
	}
	if v.claim.Kind == system.FinalStates {
		reason += " in a final state"
	} else if v.claim.Kind == system.StepInvariant {
		reason += " on a step"
	}
	if !vacuous {
		return "in part vacuously: " + reason
	}
	return reason
}
