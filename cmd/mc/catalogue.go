package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/report"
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

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show NAME",
		Short:   "Print a spec from the catalogue",
		Example: "  mc show chang-roberts > election.mc",
		Args:    arguments("name"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return catalogueNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			entry, ok := specs.Find(strings.TrimSuffix(args[0], ".mc"))
			if !ok {
				repair := suggest(args[0], catalogueNames(), `; "mc list" shows what is`)
				return fmt.Errorf("%q is not in the catalogue%s", args[0], repair)
			}
			_, err := a.stdout.WriteString(entry.Text())
			return err
		},
	}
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
