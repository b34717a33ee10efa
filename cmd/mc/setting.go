package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/cmd/internal/checking"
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
	for _, a := range checking.Assumptions {
		flags.Var(assumption(a.Field(&f.Setting), a.Name), a.Name, a.Usage)
		offer(command, a.Name, a.Common...)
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
	offerFromSpec(command, "test", checking.TestNames)
}

// instances returns what the flags select, and the test that they name, if any.
func (f *settingFlags) instances(ctx context.Context, spec *lang.Spec) ([]lang.Instance, lang.Test, error) {
	return checking.Instances(ctx, spec, f.test, f.Setting)
}

// system builds the one instance that the flags select.
func (f *settingFlags) system(ctx context.Context, spec *lang.Spec) (system.System, error) {
	return checking.System(ctx, spec, f.test, f.Setting)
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
