package prepare

import (
	"maps"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
)

// abstractOf works out the module that a refines property names, under its own assumptions.
func abstractOf(importer *instance.Instance, decl *typed.Property) *instance.Instance {
	spec := *decl.Refinement.Abstract
	spec.Properties = nil
	in := beside(importer, &spec)
	for _, kind := range spec.Processes {
		if name := in.TopologyOf(kind).Name; topology.IsFamily(name) {
			emit.Refuse(decl.At, "%s ranges over all %s, and only one system can be refined; give it a single topology",
				decl.Refinement.Name, name)
		}
	}
	complete(in)
	return in
}

// objectOf works out the object that a linearizable property names.
func objectOf(importer *instance.Instance, decl *typed.Property) *instance.Instance {
	invoked := false
	for _, k := range importer.AllKinds() {
		invoked = invoked || walk.Invokes(k.Decl, decl.Object)
	}
	if !invoked {
		emit.Refuse(decl.At, "no move invokes %s, so there is nothing to linearize; open each call with "+
			"invoke %s(...), and close it with respond", decl.Object.Name, decl.Object.Operations[0].FullName())
	}
	in := beside(importer, decl.Object.Spec)
	// Its constants are the importer's, and may ask for the daemon. With one mover, that changes nothing else.
	in.Assumptions.Daemon = importer.Assumptions.Daemon
	listActions(in)
	listProperties(eval.New(in))
	return in
}

// beside returns a blank instance of a spec whose constants may use those of another instance.
func beside(importer *instance.Instance, spec *typed.Spec) *instance.Instance {
	assumed, _ := Combine(spec)
	chosen := instance.Instance{
		Spec: spec, Assumptions: assumed, Params: importer.Params, Overrides: importer.Overrides,
		Strings: importer.Strings, Limits: importer.Limits,
	}
	in := chosen.Blank()
	maps.Copy(in.Kinds, importer.Kinds)
	return in
}

// admitIndices refuses an array in a mapping that has other indices than the one that it stands for.
func admitIndices(ev *eval.Evaluator, abstract *instance.Instance, r *typed.Refinement) {
	theirs := eval.New(abstract)
	for _, m := range r.Mappings {
		ev.At, theirs.At = m.At, m.At
		admit := func(have, want *typed.Type) {
			if want.Kind != typed.Array {
				return
			}
			given, wanted := inspect.Convert(indices(ev, have), setOf(want.Index)), indices(theirs, want)
			if given.String() != wanted.String() {
				emit.Refuse(m.Value.At, "this has an array with the indices %s, where %s.%s has %s; "+
					"range over the same set, or set the parameters of %[2]s in its import",
					given, r.Name, m.Name, wanted)
			}
		}
		have := m.Value.Type
		if m.Var.Owner.Count != nil {
			admit(have, m.Type)
			have = have.Elem
		}
		for _, owner := range abstract.Kinds[m.Var.Owner].Members {
			theirs.Self = owner // indices may depend on self
			walk.PairTypes(have, m.Var.Type, admit)
		}
	}
}

func indices(ev *eval.Evaluator, array *typed.Type) system.Value {
	return encode.Export(ev.Emitter, ev.Types.Universe(array.Index, "the indices"), setOf(array.Index))
}

func setOf(t *typed.Type) *typed.Type { return &typed.Type{Kind: typed.Set, Elem: t} }
