// Package lang turns the text of a spec into systems to check.
//
// A spec stands for one instance for each value of its parameters and each member
// of its family of topologies. Each instance is compiled to machine code when a
// check opens it. The language is described in docs/language.md.
package lang

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/machine"
	"github.com/mc/mc/model/lang/internal/prepare"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
)

// A Spec is a spec without syntax or type errors. It is safe for concurrent use.
type Spec struct{ checked *check.Checked }

// Errors is the type of the error for a bad spec or setting. Its text gives each
// problem with its position and its source line.
type Errors = diagnostic.List

// Load reads a spec, and what it imports, from files.
func Load(path string) (*Spec, error) {
	return load(filepath.ToSlash(path), reader(func(name string) (fs.File, error) { return os.Open(name) }))
}

// LoadFS is Load for any file system.
func LoadFS(fsys fs.FS, name string) (*Spec, error) {
	return load(name, reader(fsys.Open))
}

// Parse reads a spec that imports nothing. Errors call it by the given name.
func Parse(name, text string) (*Spec, error) {
	return load(name, func(wanted string) ([]byte, error) {
		if wanted != name {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	})
}

func load(name string, read func(string) ([]byte, error)) (*Spec, error) {
	checked, err := check.Load(name, read)
	if err != nil {
		return nil, err
	}
	return &Spec{checked}, nil
}

// Sources returns the spec's text, and then that of its imports and of the files of its topologies.
func (s *Spec) Sources() []system.Source { return s.checked.Spec.Sources }

// Params returns the names of the spec's parameters.
func (s *Spec) Params() (names []string) {
	for _, decl := range s.checked.Spec.Consts {
		if decl.Param {
			names = append(names, decl.Name)
		}
	}
	return names
}

// A Setting overrides parameters and assumptions, in the words of the flags of
// the same names. What is empty stays as the spec has it. Topology may be the String of a
// topology.Graph, or the path of a DOT file from the working folder.
type Setting struct {
	Params []string // such as "N=5" or "N=2..6"

	Network, Faults, Daemon, Fairness, Topology, Timeouts, Reads string
}

func (s Setting) assumptions() system.Assumptions {
	return system.Assumptions{
		Network: s.Network, Faults: s.Faults, Daemon: s.Daemon, Fairness: s.Fairness, Topology: s.Topology,
		Timeouts: s.Timeouts, Reads: s.Reads,
	}
}

// Instances returns the instances of the spec under a setting, at least one.
func (s *Spec) Instances(setting Setting) ([]Instance, error) {
	return s.InstancesContext(context.Background(), setting)
}

// InstancesContext is Instances within the time and [system.Memory] of a context.
// Parameters and requirements are evaluated for each instance, which can take long.
func (s *Spec) InstancesContext(ctx context.Context, setting Setting) ([]Instance, error) {
	return s.instances(ctx, typed.Setting{}, setting)
}

func (s *Spec) instances(ctx context.Context, base typed.Setting, setting Setting) ([]Instance, error) {
	given, err := s.checked.Setting(setting.Params, setting.assumptions())
	if err != nil {
		return nil, err
	}
	lowered, err := prepare.Instances(ctx, s.checked.Spec, base, given)
	if err != nil {
		return nil, err
	}
	instances := make([]Instance, len(lowered))
	var current *family
	for i, in := range lowered {
		if in.Chosen == nil || in.Chosen == in.Among[0] {
			current = newFamily(in)
		}
		instances[i] = Instance{
			Params: in.Params, Topology: in.Member(), Graph: in.Chosen, NeedsLabels: in.NeedsLabels,
			spec: s, lowered: in, family: current,
		}
	}
	return instances, nil
}

// An Instance is a spec with one value for each parameter, and one topology.
type Instance struct {
	Params []system.Binding
	// Topology names the member of a family of topologies, and is otherwise empty.
	Topology string
	// Graph is that member, or nil.
	Graph *topology.Graph
	// NeedsLabels says why a family of symmetric processes has every numbering of each graph, and not
	// just one. It is otherwise nil.
	NeedsLabels *system.Asymmetry

	spec    *Spec
	lowered *instance.Instance
	family  *family
}

// TopologyFile returns the DOT file that a setting or a topology line gave the instance, if one did.
func (i Instance) TopologyFile() (file system.Source, given bool) {
	if t := i.lowered.Assumptions.Topology; t != nil && t.Graph != nil {
		return t.File, true
	}
	return file, false
}

// System works out how large the instance's states must be, and returns it. That may
// end with the context's error, or with a [*system.MemoryError]. The context bounds only
// this call; see [system.Within] for later ones.
func (i Instance) System(ctx context.Context) (system.System, error) {
	if err := system.CheckPlatform(); err != nil {
		return nil, err
	}
	prepared, err := prepare.Complete(i.lowered.Within(ctx))
	if err != nil {
		return nil, err
	}
	return machine.New(ctx, i.spec.checked, prepared)
}

// A Test is a test that a spec declares. With neither Fails nor Holds, it expects
// all properties to hold.
type Test struct {
	Name         string
	At           system.Position
	Fails, Holds []string

	spec    *Spec
	setting typed.Setting
}

// Tests returns the spec's tests, in order.
func (s *Spec) Tests() (tests []Test) {
	for _, t := range s.checked.Spec.Tests {
		tests = append(tests, Test{Name: t.Name, At: t.At, Fails: t.Fails, Holds: t.Holds, spec: s, setting: t.Setting})
	}
	return tests
}

// Instances returns the instances that the test runs on. The setting overrides
// the test's own.
func (t Test) Instances(setting Setting) ([]Instance, error) {
	return t.InstancesContext(context.Background(), setting)
}

// InstancesContext is Instances within the time and [system.Memory] of a context.
func (t Test) InstancesContext(ctx context.Context, setting Setting) ([]Instance, error) {
	return t.spec.instances(ctx, t.setting, setting)
}

// Interpreted reports that specs cannot be compiled to machine code on this
// platform, and so run many times slower.
func Interpreted() bool { return wasm.Interpreted() }
