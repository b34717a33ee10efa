package reduce

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// A refines or linearizable property observes some families of interchangeable things: the ids of
// callers, and what stands in calls and in mapped values. Renaming a run renames what is observed of it.
// That keeps the verdict only if the other system treats the renamed things alike too. A family for which
// that is not shown is held fixed, and the others are still renamed.

// mostRenamings is the most renamings of observed things that a search tries on each state.
const mostRenamings = 720

// An Observed says how symmetry reduction must treat what the properties of a view observe.
type Observed struct {
	// Families are those that are observed and may be renamed. Property is then the only one that observes any.
	Families []Family
	Property int

	fixed map[encode.Family]bool
	// why is the reason for the first family that is held fixed.
	why *system.Asymmetry
}

// A Family is some interchangeable things that are observed.
type Family struct {
	Type  *typed.Type // of one of them
	Count int
	// Counterparts are the families that stand for it in an abstract system.
	Counterparts []encode.Family
}

// ID returns the identity of the family.
func (f Family) ID() encode.Family { return encode.FamilyOf(f.Type) }

// Observe finds out what some properties observe of the interchangeable things of a layout.
func Observe(y *layout.Layout, properties []int) (*Observed, error) {
	o := &Observed{fixed: pinnedFamilies(y.Instance)}
	isOther := func(i int) bool { return !y.Properties[i].Kind.IsInclusion() }
	inclusions := slices.DeleteFunc(slices.Clone(properties), isOther)
	for _, i := range inclusions {
		p := y.Properties[i]
		o.Property = i
		var err error
		if p.Kind == system.Refines {
			err = o.addMapping(y.Instance, p)
		} else {
			err = y.Try(func() { o.addCalls(y.Instance, p) })
		}
		if err != nil {
			return nil, err
		}
		if len(inclusions) > 1 {
			o.fixAll(p.At, p.Name+" observes symmetric values, and is checked together with another such property; "+
				"check them one at a time, with --only")
		}
	}
	o.Families = slices.DeleteFunc(o.Families, func(f Family) bool { return o.fixed[f.ID()] })
	if len(o.Families) > 0 {
		o.limit(y.Properties[o.Property])
	}
	return o, nil
}

// limit holds fixed each family that would make the renamings too many to try them all.
func (o *Observed) limit(p instance.Property) {
	if p.Kind == system.Refines && p.Other.HidesNothing(p.Decl.Refinement) {
		return
	}
	var kept []Family
	var domains []symmetry.Domain
	for _, f := range o.Families {
		more := append(domains, symmetry.Domain{Count: f.Count})
		if symmetry.HasMoreRenamings(more, mostRenamings) {
			o.fix(f.ID(), p.At, fmt.Sprintf("%s observes symmetric values that have more than %d renamings",
				p.Name, mostRenamings))
			continue
		}
		kept, domains = append(kept, f), more
	}
	o.Families = kept
}

// add notes that values of a type are observed. It returns their family, or nil if renaming leaves them alone.
func (o *Observed) add(in *instance.Instance, t *typed.Type) *Family {
	id := encode.FamilyOf(t)
	if id == (encode.Family{}) || countOf(in, t) < 2 {
		return nil
	}
	i := slices.IndexFunc(o.Families, func(f Family) bool { return f.ID() == id })
	if i < 0 {
		i = len(o.Families)
		o.Families = append(o.Families, Family{Type: t, Count: countOf(in, t)})
	}
	return &o.Families[i]
}

func countOf(in *instance.Instance, t *typed.Type) int {
	if t.Kind == typed.ID {
		return len(in.Kinds[t.Process].Members)
	}
	return int(eval.New(in).ConstantInt(t.Values.Count))
}

func (o *Observed) fix(id encode.Family, at system.Position, reason string) {
	o.fixed[id] = true
	o.why = cmp.Or(o.why, &system.Asymmetry{At: at, Reason: reason})
}

func (o *Observed) fixAll(at system.Position, reason string) {
	for _, f := range o.Families {
		o.fix(f.ID(), at, reason)
	}
}

// addCalls adds the callers of an object, and what the object holds, takes and returns.
func (o *Observed) addCalls(in *instance.Instance, p instance.Property) {
	for _, decl := range in.Spec.Processes {
		if walk.Invokes(decl, p.Decl.Object) {
			o.add(in, decl.ID)
		}
	}
	asymmetry := asymmetryOf(p.Other)
	for _, v := range p.Other.Spec.Top.Vars {
		anyPart(v.Type, func(part *typed.Type) bool {
			if f := o.add(in, part); f != nil && asymmetry != nil {
				o.fix(f.ID(), asymmetry.At, asymmetry.Reason)
			}
			return false
		})
	}
}

// addMapping adds what stands in the values of a mapping. Each such family needs counterparts of its
// own, with as many members, that the abstract system cannot tell apart.
func (o *Observed) addMapping(in *instance.Instance, p instance.Property) error {
	r := p.Decl.Refinement
	err := in.Try(func() {
		// partners has, for each family of the abstract system, all that stands for it. The zero family is a number.
		partners := map[encode.Family][]encode.Family{}
		eachPair(r, func(_ typed.Mapping, have, want *typed.Type) {
			partners[encode.FamilyOf(want)] = append(partners[encode.FamilyOf(want)], encode.FamilyOf(have))
		})
		eachPair(r, func(m typed.Mapping, have, want *typed.Type) {
			f, counterpart := o.add(in, have), encode.FamilyOf(want)
			switch {
			case f == nil:
			case counterpart == encode.Family{}:
				o.fix(f.ID(), m.At, fmt.Sprintf("%s has numbers in %s where this spec has symmetric values; "+
					"declare them symmetric there too", r.Name, m.Name))
			case pinnedFamilies(p.Other)[counterpart]:
				o.fix(f.ID(), m.At, fmt.Sprintf("the topology of %s tells the processes in %s apart", r.Name, m.Name))
			case countOf(p.Other, want) != f.Count:
				o.fix(f.ID(), m.At, fmt.Sprintf("%s has %d symmetric values in %s where this spec has %d",
					r.Name, countOf(p.Other, want), m.Name, f.Count))
			case slices.ContainsFunc(partners[counterpart], func(other encode.Family) bool { return other != f.ID() }):
				o.fix(f.ID(), m.At, fmt.Sprintf("values of different types stand for the symmetric ones of %s in %s",
					r.Name, m.Name))
			case !slices.Contains(f.Counterparts, counterpart):
				f.Counterparts = append(f.Counterparts, counterpart)
			}
		})
	})
	if err != nil || len(o.Families) == 0 {
		return err
	}
	other := *p.Other
	other.Limits = in.Limits
	abstract, err := layout.New(&other, nil)
	if err != nil {
		return err
	}
	renamings, err := Symmetry(abstract, EveryFamily)
	if asymmetry := renamings.Asymmetry; asymmetry != nil {
		o.fixAll(asymmetry.At, asymmetry.Reason)
	}
	return err
}

// eachPair visits the parts of the mapped values' types, each with the part that it stands for. A member that the
// abstract system lacks is passed over, since a value with it is wrong under every renaming.
func eachPair(r *typed.Refinement, visit func(m typed.Mapping, have, want *typed.Type)) {
	for _, m := range r.Mappings {
		walk.PairTypes(m.Value.Type, m.Type, func(have, want *typed.Type) { visit(m, have, want) })
	}
}

// Renames reports whether a family may be renamed at all.
func (o *Observed) Renames(id encode.Family) bool { return !o.fixed[id] }

// Has reports whether a family is one of Families.
func (o *Observed) Has(id encode.Family) bool {
	return slices.ContainsFunc(o.Families, func(f Family) bool { return f.ID() == id })
}

// Asymmetry returns why some family is held fixed, or nil.
func (o *Observed) Asymmetry() *system.Asymmetry { return o.why }
