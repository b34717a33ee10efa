package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mc/mc/counterexamples/stategraph"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// Graphviz takes minutes over a few thousand states, and nobody can read the result.
const (
	drawableStates = 500
	mostStates     = 1_000_000
)

func (a *app) graphCommand() *cobra.Command {
	var setting settingFlags
	var limits limitFlags
	limit := drawableStates
	command := &cobra.Command{
		Use:   "graph SPEC",
		Short: "Print the state graph of a small instance as DOT",
		Long: `Graph prints every state and step of an instance in Graphviz's DOT language, with
the start, final and bad states marked. It gives no verdict.`,
		Example:           "  mc graph chang-roberts -p N=2 | dot -Tsvg > states.svg",
		Args:              arguments("spec"),
		ValidArgsFunction: completeSpec,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.graph(args[0], &setting, &limits, limit)
		},
	}
	setting.declare(command)
	setting.declareTest(command)
	command.Flags().Var(count(&limit, mostStates), "max-states", "refuse an instance with more than `N` states")
	limits.declareForOneThread(command)
	return command
}

func (a *app) graph(name string, setting *settingFlags, limits *limitFlags, limit int) error {
	ctx, cancel := limits.context()
	defer cancel()
	err := a.draw(ctx, name, setting, limit)
	if _, ok := errors.AsType[*stategraph.TooLarge](err); ok {
		return fmt.Errorf("%w; pick smaller parameters with -p, or raise --max-states", err)
	}
	stop := a.stopped(ctx, err)
	if stop == properties.Finished {
		return err
	}
	// A part of the graph would pass for the whole, so none of it is drawn.
	fmt.Fprintf(a.stdout, "digraph {\n  stopped [shape=plain, label=\"inconclusive: %s\"]\n}\n", stop.Reason())
	return nil
}

func (a *app) draw(ctx context.Context, name string, setting *settingFlags, limit int) error {
	spec, err := loadSpec(ctx, name)
	if err != nil {
		return err
	}
	a.warnIfInterpreted()
	sys, err := setting.system(ctx, spec)
	if err != nil {
		return err
	}
	_, err = system.Fit(system.Within(ctx, sys), func(sys system.System) error {
		narrator, err := sys.Narrator()
		if err != nil {
			return err
		}
		defer narrator.Close()
		return stategraph.Write(ctx, a.stdout, sys.Info(), narrator, properties.JudgeState, limit)
	})
	return err
}
