package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/checking"
	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

func parsePlot(name string) (string, error) {
	if !strings.EqualFold(filepath.Ext(name), ".svg") {
		return "", errors.New("a plot is SVG, so end its name in .svg")
	}
	return parseOutput(name)
}

func (f *reportFlags) declarePlot(command *cobra.Command) {
	command.Flags().Var(parsed[string]{&f.plot, parsePlot}, "plot", "draw a sweep's figures in an SVG `FILE`")
}

// axis is plotAxis, if a plot is asked for.
func (f *reportFlags) axis(ctx context.Context, instances []lang.Instance, only []string) (int, error) {
	if f.plot == "" {
		return 0, nil
	}
	if slices.ContainsFunc(f.traces, func(trace string) bool { return sameFile(trace, f.plot) }) {
		return 0, fmt.Errorf("--plot and --trace would both write %s; give them different names", f.plot)
	}
	axis, err := plotAxis(ctx, instances, only)
	if err != nil {
		return 0, fmt.Errorf("--plot: %w", err)
	}
	return axis, nil
}

// plotAxis returns the index of the parameter that figures can be drawn against:
// the first swept integer, which must decide all the others.
func plotAxis(ctx context.Context, instances []lang.Instance, only []string) (int, error) {
	swept := checking.SweptParams(instances)
	if len(swept) == 0 || instances[0].Params[swept[0]].Value.Kind != system.Int {
		return 0, errors.New("there is nothing to plot against; sweep an integer parameter, such as: -p N=2..6")
	}
	at := map[int64]string{}
	for _, instance := range instances {
		x, label := instance.Params[swept[0]].Value.Int, report.Label(instance.Params, "")
		if other, seen := at[x]; seen && other != label {
			return 0, fmt.Errorf("%s and %s would share a point; sweep just one parameter", other, label)
		}
		at[x] = label
	}
	sys, err := instances[0].System(ctx)
	if err != nil {
		return swept[0], nil // the check reports it, or that time ran out
	}
	plotted := func(property system.Property) bool {
		return report.HasFigure(property) && (only == nil || slices.Contains(only, property.Name))
	}
	if !slices.ContainsFunc(sys.Info().Properties, plotted) {
		return 0, errors.New("there is no figure to plot; check a cost or a stabilizes property")
	}
	return swept[0], nil
}
