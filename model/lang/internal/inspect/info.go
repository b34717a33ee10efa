package inspect

import (
	"fmt"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// stateFormat is part of a checkpoint's identity. Raise it, and migrate what users have
// stored, whenever a spec's states or edges come to differ in bits, order or meaning.
const stateFormat = 1

// Info describes an instance as it is laid out.
func Info(y *layout.Layout) *system.Info {
	info := &system.Info{
		Name: strings.TrimSuffix(path.Base(y.Spec.Sources[0].Name), ".mc"), Sources: y.Spec.Sources,
		Params: y.Params, Assumptions: assumptions(y.Instance), Omitted: y.Omitted, Weighted: y.Spec.Weighted,
		StateBytes: y.Bytes, Parts: y.Parts(), Sizes: y.Sizes.Values(), Revised: revised(y), Links: neighbours(y),
	}
	if y.FirstRelease {
		info.SameSizes = y.Sizes.WithAnyScratch()
	}
	for _, p := range y.Processes {
		info.Processes = append(info.Processes, p.Name)
	}
	for _, action := range y.Actions {
		info.Actions = append(info.Actions, action.Action)
	}
	for _, p := range y.Properties {
		info.Properties = append(info.Properties, p.Property)
	}
	for _, atom := range y.Atoms {
		listed := system.Atom{Text: atom.Body.Text, At: atom.Body.At, AsksEnabled: len(atom.Asks) > 0}
		info.Atoms = append(info.Atoms, listed)
	}
	info.Digest = digest(info, y.Instance)
	return info
}

// neighbours lists the pairs of different processes that a link or a declared topology joins.
func neighbours(y *layout.Layout) (pairs [][2]int) {
	for _, p := range y.Processes {
		for _, id := range p.Graph.Neighbors(p.ID) {
			if q := p.Members[id]; p.Decl.Topology != nil || y.Link(p, q) != nil {
				pairs = append(pairs, [2]int{p.Index, q.Index})
			}
		}
	}
	for _, k := range y.Links {
		if k.From.Kind != k.To.Kind {
			pairs = append(pairs, [2]int{k.From.Index, k.To.Index})
		}
	}
	return pairs
}

// digest is stored in checkpoints, so what it hashes must stay as it is.
func digest(info *system.Info, in *instance.Instance) string {
	a := info.Assumptions
	identity := fmt.Sprintf("%d %v {%q %q %q %q %q}", stateFormat, info.Params,
		a.Network, a.Faults, a.Daemon, a.Fairness, a.Topology)
	if a.Timeouts == "early" {
		identity += " early"
	}
	if a.Reads != "" {
		identity += " reads " + a.Reads
	}
	if len(in.Strings) > len(in.Spec.Strings) {
		// A sweep's other values take part in the numbering of strings.
		identity += fmt.Sprintf(" %q", in.Strings)
	}
	for _, source := range info.Sources {
		identity += fmt.Sprintf(" %q", StoredText(source))
	}
	return fmt.Sprintf("%016x", xxhash.Sum64String(identity))
}

// assumptions spells the assumptions as flags take them.
func assumptions(in *instance.Instance) system.Assumptions {
	assumed := system.Assumptions{
		Faults: spellFaults(in), Daemon: in.Assumptions.Daemon, Fairness: in.Assumptions.Fairness,
		Topology: spellTopology(in), Reads: in.Assumptions.Reads,
	}
	if len(in.Spec.Messages) > 0 {
		assumed.Network = SpellNetwork(in.Assumptions.Network)
	}
	if in.HasTimeouts() {
		assumed.Timeouts = in.Assumptions.Timeouts
	}
	return assumed
}

// SpellNetwork spells a network as its flag takes it.
func SpellNetwork(network *typed.Network) string {
	words := "fifo"
	if network.Unordered {
		words = "unordered"
	}
	if network.Synchronous {
		words = "synchronous"
	}
	if network.Lossy {
		words += ",lossy"
	}
	if network.Duplicating {
		words += ",duplicating"
	}
	return words
}

// spellTopology returns "" unless all kinds agree, since one flag speaks for them all.
func spellTopology(in *instance.Instance) (name string) {
	for _, decl := range in.Spec.Processes {
		graph := in.Kinds[decl].Graph
		switch {
		case graph == nil || !in.TakesTopology(decl) || decl.Topology == nil && in.Assumptions.Topology == nil:
		case name == "":
			name = graph.String()
		case name != graph.String():
			return ""
		}
	}
	return name
}
