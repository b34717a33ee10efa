package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/model/lang"
)

func (a *app) completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion " + strings.Join(shells, "|"),
		Short: "Print a script that completes commands, flags and specs",
		Example: `  source <(mc completion bash)
  mc completion zsh > "${fpath[1]}/_mc"
  mc completion fish > ~/.config/fish/completions/mc.fish`,
		Args:      arguments("shell"),
		ValidArgs: shells,
		RunE: func(command *cobra.Command, args []string) error {
			switch root := command.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(a.stdout, true)
			case "zsh":
				return root.GenZshCompletion(a.stdout)
			case "fish":
				return root.GenFishCompletion(a.stdout, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(a.stdout)
			}
			return fmt.Errorf("unknown shell %q; the choices are %s", args[0], strings.Join(shells, ", "))
		},
	}
}

// completeSpec offers the catalogue and the specs at hand, or else any file.
func completeSpec(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return slices.DeleteFunc(specsNear(typed), func(name string) bool { return !strings.HasPrefix(name, typed) }),
		cobra.ShellCompDirectiveDefault
}

// offer completes a flag with fixed values.
func offer(command *cobra.Command, flag string, values ...string) {
	// Registering fails only for a flag that was not declared, which a test would show.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// offerFromSpec completes a flag with names from the spec on the command line.
func offerFromSpec(command *cobra.Command, flag string, names func(*lang.Spec) []string) {
	complete := func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		if flag == "param" {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
		if len(args) > 0 {
			if spec, err := loadSpec(context.Background(), args[0]); err == nil {
				return names(spec), directive
			}
		}
		return nil, directive
	}
	_ = command.RegisterFlagCompletionFunc(flag, complete)
}

func parameterPrefixes(spec *lang.Spec) (prefixes []string) {
	for _, name := range spec.Params() {
		prefixes = append(prefixes, name+"=")
	}
	return prefixes
}

func propertyNames(spec *lang.Spec) (names []string) {
	instances, err := spec.Instances(lang.Setting{})
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	system, err := instances[0].System(ctx)
	if err != nil {
		return nil
	}
	for _, property := range system.Info().Properties {
		names = append(names, property.Name)
	}
	return names
}
