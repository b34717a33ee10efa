package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/specs"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [TOPIC]",
		Short:   "List the catalogue of classic algorithms",
		Example: "  mc list\n  mc list election",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return topics(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			entries := specs.All()
			for _, topic := range args {
				if !slices.Contains(topics(), topic) {
					repair := suggest(topic, topics(), "; the topics are "+strings.Join(topics(), ", "))
					return fmt.Errorf("unknown topic %q%s", topic, repair)
				}
				entries = slices.DeleteFunc(entries, func(e specs.Entry) bool { return e.Topic != topic })
			}
			a.styled(report.Style{}).WriteCatalogue(a.stdout, entries)
			return nil
		},
	}
}

type showFlags struct {
	plain bool
	bug   string
}

// bugParam is the parameter with which the catalogue's specs switch to their broken variants.
const bugParam = "bug"

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	command := &cobra.Command{
		Use:   "show NAME",
		Short: "Print a spec from the catalogue",
		Long:  "Show prints a spec from the catalogue as one file, with its imports included.",
		Example: `  mc show chang-roberts > election.mc
  mc show raft --plain
  mc show raft --plain -p bug=VoteTwice`,
		Args: arguments("name"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return catalogueNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := f.text(args[0])
			if err == nil {
				_, err = a.stdout.WriteString(text)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.plain, "plain", false, "fold the bug switches away, and leave the correct algorithm")
	flags.VarP(parsed[string]{&f.bug, parseBug}, "param", "p",
		"with --plain, leave the broken variant `bug=NAME` instead")
	return command
}

func parseBug(setting string) (string, error) {
	name, member, _ := strings.Cut(setting, "=")
	if strings.TrimSpace(name) != bugParam || strings.TrimSpace(member) == "" {
		return "", errors.New("show takes only bug=NAME; set other parameters when you check the spec")
	}
	return strings.TrimSpace(member), nil
}

func (f showFlags) text(name string) (string, error) {
	entry, ok := specs.Find(strings.TrimSuffix(name, ".mc"))
	switch {
	case !ok:
		repair := suggest(name, catalogueNames(), `; "mc list" shows what is`)
		return "", fmt.Errorf("%q is not in the catalogue%s", name, repair)
	case f.bug != "" && !f.plain:
		return "", errors.New("-p picks the variant that --plain prints; add --plain")
	case !slices.Contains(specs.All(), entry):
		if f.plain {
			return "", fmt.Errorf("%s is only a part of other specs; use --plain on one that imports it", entry.Name)
		}
		return entry.Text(), nil
	}
	spec, err := lang.LoadFS(specs.FS, entry.Path)
	if err != nil {
		return "", err
	}
	if f.plain {
		return spec.FoldedText(bugParam, f.bug)
	}
	return spec.Text()
}

func catalogueNames() (names []string) {
	for _, entry := range specs.All() {
		names = append(names, entry.Name)
	}
	return names
}

func topics() (names []string) {
	for _, entry := range specs.All() {
		names = append(names, entry.Topic)
	}
	return slices.Compact(names)
}
