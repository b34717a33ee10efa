package prepare

import (
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
)

// familyMembers returns the topologies that an instance ranges over, or just nil if it has no family.
// Symmetric processes get one graph of each shape, unless needsLabels says why that is not enough.
func familyMembers(ev *eval.Evaluator) (members []*topology.Graph, needsLabels *system.Asymmetry) {
	members = []*topology.Graph{nil}
	for _, decl := range ev.Instance.Spec.Processes {
		name := ev.Instance.TopologyOf(decl).Name
		if !topology.IsFamily(name) {
			continue
		}
		if members[0] != nil {
			emit.Refuse(decl.At, "only one kind of process may range over a family of topologies")
		}
		family := topology.Family
		if decl.Symmetric {
			needsLabels = reduce.NeedsLabels(ev.Instance, decl)
			if needsLabels == nil {
				family = topology.UnlabelledFamily
			}
		}
		var err error
		members, err = family(name, ev.ProcessCount(decl))
		if err != nil && needsLabels != nil {
			emit.Refuse(needsLabels.At, "%s; so every numbering of each graph counts, and %v", needsLabels.Reason, err)
		} else if err != nil {
			emit.Refuse(decl.At, "%v", err)
		}
	}
	return members, needsLabels
}
