package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

// settingFlags choose among the instances of a spec.
type settingFlags struct {
	lang.Setting
	test string
}

func (f *settingFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&f.Params, "param", "p", nil, "set a parameter, as `NAME=VALUE`; repeatable")
	offerFromSpec(command, "param", parameterPrefixes)
	for _, flag := range []struct {
		value       *string
		name, usage string
		common      []string
	}{
		{&f.Network, "network", "the `LINKS`: fifo, unordered or synchronous, plus lossy, duplicating",
			[]string{"fifo", "unordered", "synchronous", "fifo,lossy", "unordered,lossy", "synchronous,lossy",
				"fifo,duplicating", "unordered,duplicating"}},
		{&f.Faults, "faults", "the `FAULTS`: none, dead=K, crash=K, recover=K, byzantine=K, partition=K, link=K, " +
			"corrupt=K, garbage=K",
			[]string{"none", "dead=1", "crash=1", "recover=1", "byzantine=1", "partition=1", "link=1",
				"corrupt=1", "garbage=1"}},
		{&f.Daemon, "daemon", "`WHO` moves in a step: central, locally_central, distributed, synchronous",
			[]string{"central", "locally_central", "distributed", "synchronous"}},
		{&f.Fairness, "fairness", "the `KIND` of fairness: weak, none, strong",
			[]string{"weak", "none", "strong"}},
		{&f.Topology, "topology", "the `SHAPE`, such as ring, grid(2, 3), net.dot or trees",
			[]string{"ring", "biring", "line", "star", "complete", "hypercube", "trees", "graphs"}},
		{&f.Timeouts, "timeouts", "`WHEN` timeout actions fire: accurate, early",
			[]string{"accurate", "early"}},
		{&f.Reads, "reads", "`WHOSE` variables a move may read: any, neighbors, own",
			[]string{"any", "neighbors", "own"}},
	} {
		flags.Var(assumption(flag.value, flag.name), flag.name, flag.usage)
		offer(command, flag.name, flag.common...)
	}
}

// assumption is a flag that refuses a second value. If the last won, the verdict would
// rest on other assumptions than the user gave.
func assumption(value *string, name string) pflag.Value {
	repair := "keep one"
	if name == "network" || name == "faults" {
		repair = "give it once, with commas between the values"
	}
	return parsed[string]{value, func(text string) (string, error) {
		if *value != "" && *value != text {
			return "", fmt.Errorf("the flag was already given as %q; %s", *value, repair)
		}
		return parseText(text)
	}}
}

func (f *settingFlags) declareTest(command *cobra.Command) {
	command.Flags().Var(text(&f.test), "test", "use the setting of the spec's test with this `NAME`")
	offerFromSpec(command, "test", testNames)
}

// instances returns what the flags select, and the test that they name, if any.
func (f *settingFlags) instances(ctx context.Context, spec *lang.Spec) ([]lang.Instance, lang.Test, error) {
	if f.test == "" {
		instances, err := spec.InstancesContext(ctx, f.Setting)
		return instances, lang.Test{}, err
	}
	names := testNames(spec)
	i := slices.Index(names, f.test)
	if len(names) == 0 {
		return nil, lang.Test{}, fmt.Errorf("--test %q: the spec has no tests", f.test)
	} else if i < 0 {
		return nil, lang.Test{}, fmt.Errorf("--test %q: there is no such test%s", f.test,
			suggest(f.test, names, `; the spec has "`+strings.Join(names, `", "`)+`"`))
	}
	test := spec.Tests()[i]
	instances, err := test.InstancesContext(ctx, f.Setting)
	return instances, test, err
}

// system builds the one instance that the flags select.
func (f *settingFlags) system(ctx context.Context, spec *lang.Spec) (system.System, error) {
	instances, _, err := f.instances(ctx, spec)
	if err != nil {
		return nil, err
	}
	if first := instances[0]; len(instances) > 1 {
		var swept []system.Binding
		for _, i := range sweptParams(instances) {
			swept = append(swept, first.Params[i])
		}
		return nil, fmt.Errorf("this command takes one instance, and the setting has %d; pick one, such as: %s",
			len(instances), report.Flags(swept, system.Assumptions{Topology: first.Topology}))
	}
	return instances[0].System(ctx)
}

// sweptParams returns the indices of the parameters in which instances differ.
func sweptParams(instances []lang.Instance) (swept []int) {
	for i, param := range instances[0].Params {
		value := param.Value.String()
		differs := func(other lang.Instance) bool { return other.Params[i].Value.String() != value }
		if slices.ContainsFunc(instances, differs) {
			swept = append(swept, i)
		}
	}
	return swept
}

// withDefaults returns the setting, with whatever it does not set taken from base.
func withDefaults(setting, base lang.Setting) lang.Setting {
	for _, param := range base.Params {
		if !slices.ContainsFunc(setting.Params, func(p string) bool { return paramName(p) == paramName(param) }) {
			setting.Params = append(setting.Params, param)
		}
	}
	setting.Network = cmp.Or(setting.Network, base.Network)
	setting.Faults = cmp.Or(setting.Faults, base.Faults)
	setting.Daemon = cmp.Or(setting.Daemon, base.Daemon)
	setting.Fairness = cmp.Or(setting.Fairness, base.Fairness)
	setting.Topology = cmp.Or(setting.Topology, base.Topology)
	setting.Timeouts = cmp.Or(setting.Timeouts, base.Timeouts)
	setting.Reads = cmp.Or(setting.Reads, base.Reads)
	return setting
}

func paramName(assignment string) string {
	name, _, _ := strings.Cut(assignment, "=")
	return strings.TrimSpace(name)
}
