package lower

import (
	"fmt"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mc/mc/model/system"
)

// encoding is part of a checkpoint's identity. Raise it, and migrate what users have
// stored, whenever a spec's states or edges come to differ in bits, order or meaning.
const encoding = 1

// Info describes the instance as it is laid out.
func (y *Layout) Info() *system.Info {
	info := &system.Info{
		Name: strings.TrimSuffix(path.Base(y.Spec.Sources[0].Name), ".mc"), Params: y.Params, Assumptions: y.assumed(),
		StateBytes: y.Bytes, Sizes: y.Sizes(), Revised: y.revised(),
		Properties: y.Properties, Omitted: y.omitted, Atoms: y.Atoms, Actions: y.Actions, Sources: y.Spec.Sources,
	}
	for _, p := range y.processes {
		info.Processes = append(info.Processes, p.name)
		for _, id := range p.graph.Neighbors(p.id) {
			if y.shaped(p.decl) && p.decl.Topology != nil || y.linkBetween[[2]*process{p, p.members[id]}] != nil {
				info.Links = append(info.Links, [2]int{p.index, p.members[id].index})
			}
		}
	}
	for _, k := range y.links {
		if k.from.kind != k.to.kind {
			info.Links = append(info.Links, [2]int{k.from.index, k.to.index})
		}
	}
	info.Digest = digest(info)
	return info
}

// digest is stored in checkpoints, so what it hashes must stay as it is.
func digest(info *system.Info) string {
	a := info.Assumptions
	identity := fmt.Sprintf("%d %v {%q %q %q %q %q}", encoding, info.Params,
		a.Network, a.Faults, a.Daemon, a.Fairness, a.Topology)
	if a.Timeouts == "early" {
		identity += " early"
	}
	for _, source := range info.Sources {
		identity += fmt.Sprintf(" %q", source.Text)
	}
	return fmt.Sprintf("%016x", xxhash.Sum64String(identity))
}

// assumed spells the assumptions as flags take them.
func (in *Instance) assumed() system.Assumptions {
	assumed := system.Assumptions{Faults: "none", Daemon: in.Assumptions.Daemon, Fairness: in.Assumptions.Fairness}
	if network := in.Assumptions.Network; len(in.Spec.Messages) > 0 {
		assumed.Network = "fifo"
		if network.Unordered {
			assumed.Network = "unordered"
		}
		if network.Lossy {
			assumed.Network += ",lossy"
		}
		if network.Duplicating {
			assumed.Network += ",duplicating"
		}
	}
	if in.hasTimeouts() {
		assumed.Timeouts = in.Assumptions.Timeouts
	}
	var faults []string
	for f, name := range [faultKinds]string{"dead", "crash", "recover", "byzantine"} {
		if in.budgets[f] > 0 {
			faults = append(faults, fmt.Sprintf("%s=%d", name, in.budgets[f]))
		}
	}
	if len(faults) > 0 {
		if assumed.Faults = strings.Join(faults, ","); in.Assumptions.Faults.Of != nil {
			assumed.Faults += " of " + in.Assumptions.Faults.Of.Name
		}
	}
	// One flag can speak for several kinds only if they agree.
	for _, decl := range in.Spec.Processes {
		graph := in.kinds[decl].graph
		switch {
		case graph == nil || !in.shaped(decl) || decl.Topology == nil && in.Assumptions.Topology == nil:
		case assumed.Topology == "":
			assumed.Topology = graph.String()
		case assumed.Topology != graph.String():
			assumed.Topology = ""
			return assumed
		}
	}
	return assumed
}
