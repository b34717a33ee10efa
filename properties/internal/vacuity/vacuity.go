// Package vacuity finds out whether a property holds only because its premises, the left
// sides of its implications and leadsto, are never true.
package vacuity

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// Possible reports whether some fair run satisfies a formula, at its start or anywhere.
type Possible func(f *system.Formula, anywhere bool) bool

// A vacuity collects the premises of one property, and whether each is met.
// Whatever it cannot decide counts as met, so that it says nothing rather than too much.
type vacuity struct {
	property system.Property
	atoms    []system.Atom
	flags    []bool // for each of property.Premises, whether the search met it
	possible Possible

	texts []string        // of the premises, in order of appearance
	met   map[string]bool // by text, so that one instance of a quantifier speaks for all
}

// Judge says whether property id, which holds, does so only because none of its premises is
// ever true. The reason names the premises that are never true, and is empty if all are met.
// Fired comes from a complete search of what [WatchPremises] returned. Only a property with
// a formula needs possible.
func Judge(info *system.Info, id int, fired []bool, possible Possible) (vacuous bool, reason string) {
	property := info.Properties[id]
	v := vacuity{
		property: property, atoms: info.Atoms, flags: metPremises(info, id, fired), possible: possible,
		met: map[string]bool{},
	}
	where := ""
	switch {
	case property.Formula != nil:
		vacuous = v.formula(property.Formula, false) && len(v.texts) > 0
	case len(property.Premises) == 0:
		return false, ""
	case property.Kind.IsInclusion():
		if v.flags[0] {
			return false, ""
		}
		return true, "there is no step in which " + property.Premises[0].Text
	case property.Atom == system.NoAtom:
		vacuous = v.condition("")
		where = " on a step"
	default:
		vacuous = v.condition(v.atoms[property.Atom].Text)
		if property.Kind == system.FinalStates {
			where = " in a final state"
		}
	}
	return vacuous, v.reason(vacuous, where)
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
	for i, premise := range v.property.Premises {
		if premise.In == text {
			v.note(premise.Text, v.flags[i])
			found = true
			vacuous = vacuous && !v.flags[i] && !premise.Partial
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
func (v *vacuity) reason(vacuous bool, where string) string {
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
	reason += where
	if !vacuous {
		return "in part vacuously: " + reason
	}
	return reason
}
