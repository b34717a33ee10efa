package eventlog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// A Vocabulary has the names by which a log speaks of one instance. It is safe for concurrent use.
type Vocabulary struct {
	info      *system.Info
	schema    *system.Schema
	processes map[string]int
	// params has, for what an event may say of its move, the types that each argument may then have.
	params    map[moveName]map[string][]*system.Type
	variables map[string]*meaning
}

// A moveName is the Process and Action of an Event.
type moveName struct {
	process int
	action  string
}

// A meaning lists the variables that one name may stand for.
type meaning struct {
	// own has that of each process with a variable of the name. Otherwise it is other, or -1 for none.
	own   map[int]int
	other int
	types []*system.Type // of them all
}

func (m *meaning) variable(mover int) int {
	if variable, has := m.own[mover]; has {
		return variable
	}
	return m.other
}

// NewVocabulary indexes the names of an instance.
func NewVocabulary(info *system.Info, schema *system.Schema) *Vocabulary {
	v := &Vocabulary{
		info: info, schema: schema, processes: map[string]int{},
		params:    map[moveName]map[string][]*system.Type{{AnyProcess, ""}: {}},
		variables: map[string]*meaning{},
	}
	for process := system.TopLevel; process < len(info.Processes); process++ {
		v.processes[v.processName(process)] = process
		v.params[moveName{process, ""}] = map[string][]*system.Type{}
	}
	for _, move := range schema.Moves {
		action := ActionOf(&move.Mover)
		names := []moveName{{move.Process, action}, {move.Process, ""}, {AnyProcess, action}, {AnyProcess, ""}}
		for _, name := range names {
			if v.params[name] == nil {
				v.params[name] = map[string][]*system.Type{}
			}
			for _, param := range move.Params {
				v.params[name][param.Name] = including(v.params[name][param.Name], param.Type)
			}
		}
	}
	for i, variable := range schema.Variables {
		v.meaningOf(v.path(i), variable.Type).other = i
		if variable.Process != system.TopLevel {
			v.meaningOf(variable.Name, variable.Type).own[variable.Process] = i
		}
	}
	return v
}

func including(types []*system.Type, t *system.Type) []*system.Type {
	if slices.Contains(types, t) {
		return types
	}
	return append(types, t)
}

func (v *Vocabulary) meaningOf(name string, t *system.Type) *meaning {
	if v.variables[name] == nil {
		v.variables[name] = &meaning{own: map[int]int{}, other: -1}
	}
	m := v.variables[name]
	m.types = including(m.types, t)
	return m
}

func (v *Vocabulary) processName(process int) string {
	return trace.ProcessName(v.info.Processes, process)
}

func (v *Vocabulary) path(variable int) string {
	declared := v.schema.Variables[variable]
	return system.Variable{Process: declared.Process, Binding: system.Binding{Name: declared.Name}}.Path(v.info)
}

func (v *Vocabulary) process(name string) (int, error) {
	process, known := v.processes[name]
	if !known {
		return 0, fmt.Errorf("the spec has no process %s%s", quoted(name), v.processHint(name))
	}
	return process, nil
}

func (v *Vocabulary) processHint(name string) string {
	if len(v.info.Processes) == 0 {
		return "; it has none at all"
	}
	// The name may be only the kind of a process, or only its id.
	i := slices.IndexFunc(v.info.Processes, func(process string) bool {
		return strings.HasPrefix(process, name+"[") || strings.HasSuffix(process, "["+name+"]")
	})
	if hint := spelling.Suggest(name, v.info.Processes); i < 0 && hint != "" {
		return hint
	}
	return fmt.Sprintf("; give a name such as %q", v.info.Processes[max(i, 0)])
}

// owner words who should have something.
func (v *Vocabulary) owner(process int) string {
	switch process {
	case AnyProcess:
		return "the spec"
	case system.TopLevel:
		return "the top level"
	}
	return v.processName(process)
}

// paramsOf returns the types of the arguments that a move may have, by name.
func (v *Vocabulary) paramsOf(move moveName) (map[string][]*system.Type, error) {
	if params, known := v.params[move]; known {
		return params, nil
	}
	var actions []string
	for other := range v.params {
		if other.process == move.process && other.action != "" {
			actions = append(actions, other.action)
		}
	}
	slices.Sort(actions)
	return nil, fmt.Errorf("%s has no action or handler %s%s",
		v.owner(move.process), quoted(move.action), spelling.Choices(move.action, actions))
}

func (v *Vocabulary) readArgument(n *node, action string, params map[string][]*system.Type) (Entry, error) {
	types := params[n.name]
	if types == nil {
		hint := spelling.Choices(n.name, slices.Sorted(maps.Keys(params)))
		return Entry{}, fmt.Errorf("%s has no argument %s%s", cmp.Or(action, "the move"), quoted(n.name), hint)
	}
	entry, err := dialect{}.readEntry(n, types...)
	if err != nil && n.name == system.SenderParam && len(types) == 1 && slices.Equal(types[0].Names, v.info.Processes) {
		err = fmt.Errorf("%s: the spec has no process %v%s", n.name, n, v.processHint(n.text))
	}
	return entry, err
}

// readVariable reads a member of the state of an event of some process.
func (v *Vocabulary) readVariable(d dialect, n *node, process int) (entry Entry, err error) {
	name := d.plainName(n.name)
	switch m := v.variables[name]; {
	case m == nil || process != AnyProcess && m.variable(process) < 0:
		return entry, v.noVariable(name, process)
	case process == AnyProcess:
		entry, err = d.readEntry(n, m.types...)
		entry.meaning = m
	default:
		entry, err = d.readEntry(n, v.schema.Variables[m.variable(process)].Type)
		entry.meaning = m
	}
	return entry, err
}

func (v *Vocabulary) noVariable(name string, process int) error {
	var names []string
	for other, m := range v.variables {
		if process == AnyProcess || m.variable(process) >= 0 {
			names = append(names, other)
		}
	}
	hint := spelling.Suggest(name, names)
	if m := v.variables[name]; m != nil {
		hint = fmt.Sprintf(
			"; name that of another process as in %q",
			v.path(slices.Min(slices.Collect(maps.Values(m.own)))),
		)
	} else if process == system.TopLevel {
		process = AnyProcess
	}
	return fmt.Errorf("%s has no variable %s%s", v.owner(process), quoted(name), hint)
}

// readEntry reads a value as each of some types that it can be.
func (d dialect) readEntry(n *node, types ...*system.Type) (Entry, error) {
	entry := Entry{Name: n.name}
	var first error
	for _, t := range types {
		value, err := d.read(n, t)
		if err == nil {
			entry.Readings = append(entry.Readings, value)
		}
		first = cmp.Or(first, err)
	}
	if entry.Readings == nil {
		return entry, fmt.Errorf("%s: %w", n.name, first)
	}
	return entry, nil
}
