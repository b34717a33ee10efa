package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/model/spelling"
)

// writeUsage is the part of a command's help that follows its description.
func writeUsage(command *cobra.Command) error {
	w := tabwriter.NewWriter(command.OutOrStderr(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Usage:\n  %s\n", command.UseLine())
	if command.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", command.Example)
	}
	if !command.HasParent() {
		fmt.Fprintln(w, "\nCommands:")
		for _, sub := range command.Commands() {
			if !sub.Hidden {
				fmt.Fprintf(w, "  %s\t%s\n", sub.Name(), sub.Short)
			}
		}
		fmt.Fprintln(w, "\n\"mc help COMMAND\" explains a command and its flags.")
		return w.Flush()
	}
	fmt.Fprintln(w, "\nFlags:")
	describe := func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		names := "--" + flag.Name
		if flag.Shorthand != "" {
			names = "-" + flag.Shorthand + ", " + names
		}
		if flag.NoOptDefVal == "" {
			names += " " + value
			if flag.DefValue != "" && flag.DefValue != "[]" {
				usage += " (default: " + flag.DefValue + ")"
			}
		}
		if flag.Name != "help" {
			fmt.Fprintf(w, "  %s\t%s\n", names, usage)
		}
	}
	command.LocalFlags().VisitAll(describe)
	command.InheritedFlags().VisitAll(describe)
	return w.Flush()
}

// suggest returns `; did you mean "x"?` for the candidate that name most likely
// stands for, or else otherwise.
func suggest(name string, candidates []string, otherwise string) string {
	return cmp.Or(spelling.SuggestArgument(name, candidates), otherwise)
}

// flagError adds the repair to what the flag parser found.
func flagError(command *cobra.Command, err error) error {
	help := fmt.Sprintf("; \"mc help %s\" lists the flags", command.Name())
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed, name := "--"+unknown.GetSpecifiedName(), unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			name, _, _ = strings.Cut(letters, "=")
			typed = "-" + name
		}
		var flags []string
		spelled := ""
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			flags = append(flags, "--"+flag.Name)
			if values, ok := flag.Value.(*choice); ok && slices.Contains(values.allowed, name) {
				spelled = fmt.Sprintf("; did you mean \"--%s %s\"?", flag.Name, name)
			}
		})
		return fmt.Errorf("unknown flag %s%s", typed, cmp.Or(spelled, suggest("--"+name, flags, help)))
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		value, usage := pflag.UnquoteUsage(missing.GetFlag())
		return fmt.Errorf("--%s needs a value (%s): %s", missing.GetFlag().Name, value, usage)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s %q: %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	}
	return err
}

// arguments accepts exactly the arguments that names describe.
func arguments(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("the %s is missing; the usage is: %s", names[len(args)], command.UseLine())
		case len(args) == len(names):
			return nil
		}
		extra := args[len(names)]
		if strings.Contains(extra, "=") && command.Flags().Lookup("param") != nil {
			return fmt.Errorf("unexpected argument %q; a parameter is set with: -p %s", extra, extra)
		}
		return fmt.Errorf("unexpected argument %q; the usage is: %s", extra, command.UseLine())
	}
}

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "help [COMMAND]", Short: "Explain a command", Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(help *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return commandNames(help.Root()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(help *cobra.Command, args []string) error {
			topic, rest, err := help.Root().Find(args)
			if err != nil || len(rest) > 0 {
				return unknownCommand(help.Root(), args[0])
			}
			return topic.Help()
		},
	}
}

func commandNames(root *cobra.Command) (names []string) {
	for _, command := range root.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return names
}

func unknownCommand(root *cobra.Command, name string) error {
	if _, err := findSpec(name); err == nil {
		return fmt.Errorf("%q is a spec, not a command; try: mc check %s", name, name)
	}
	names := commandNames(root)
	repair := suggest(name, names, "; the commands are "+strings.Join(names, ", "))
	return fmt.Errorf("unknown command %q%s", name, repair)
}
