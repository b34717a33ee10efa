package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// systemOf builds the instance that a trace was made on, as far as the flags and
// the spec's present parameters allow.
func (f *settingFlags) systemOf(
	ctx context.Context, spec *lang.Spec, trace *counterexamples.Trace,
) (system.System, error) {
	assumed := trace.Assumptions
	recorded := lang.Setting{
		Network: assumed.Network, Faults: assumed.Faults, Daemon: assumed.Daemon, Fairness: assumed.Fairness,
		// A trace that records no timeouts leaves them to the spec: early ones only add runs.
		Topology: assumed.Topology, Timeouts: assumed.Timeouts, Reads: assumed.Reads,
	}
	var dropped string
	for _, param := range trace.Params {
		if slices.Contains(spec.Params(), param.Name) {
			recorded.Params = append(recorded.Params, param.Name+"="+param.Value.Literal())
		} else {
			dropped = param.Name
		}
	}
	setting := withDefaults(f.Setting, recorded)
	setting.Network = networkOver(f.Network, recorded.Network)
	// A repair may remove a parameter, such as one that switched the bug on. But if the
	// spec also has a new one, it may be the old one renamed, and must not take its default.
	for _, name := range spec.Params() {
		if dropped != "" && !slices.ContainsFunc(setting.Params, func(p string) bool { return paramName(p) == name }) {
			return nil, fmt.Errorf("the run sets the parameter %s, which the spec lacks, and does not set %s; "+
				"give its value, as -p %[2]s=VALUE", dropped, name)
		}
	}
	sys, err := (&settingFlags{Setting: setting}).system(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("with the run's parameters and assumptions, which flags can override:\n%w", err)
	}
	return trace.WithItsBounds(sys)
}

// networkOver lets a flag that names no order add to a trace's network, as it would to
// a spec's.
func networkOver(flag, recorded string) string {
	words := func(line string) []string { return strings.Fields(strings.ReplaceAll(line, ",", " ")) }
	given := words(flag)
	if flag == "" || slices.Contains(given, "fifo") || slices.Contains(given, "unordered") {
		return cmp.Or(flag, recorded)
	}
	kept := slices.DeleteFunc(words(recorded), func(word string) bool { return slices.Contains(given, word) })
	return strings.Join(append(kept, flag), ",")
}

// checkIntact replays a trace on the spec that it holds. If that spec rules the run
// out too, the trace is damaged, and its refusal is no sign that the bug was repaired.
func checkIntact(ctx context.Context, trace *counterexamples.Trace) error {
	if len(trace.Sources) == 0 {
		return nil
	}
	// A spec from an earlier release may no longer compile, which says nothing of the trace.
	spec, err := lang.LoadFS(sourceFiles(trace.Sources), trace.Sources[0].Name)
	if _, refused := errors.AsType[lang.Errors](err); refused {
		return nil
	} else if err != nil {
		return err
	}
	sys, err := new(settingFlags).systemOf(ctx, spec, trace)
	if err != nil {
		return ctx.Err()
	}
	replayed, err := properties.Replay(ctx, sys, trace)
	if err != nil {
		return fmt.Errorf("on the spec that it was saved from: %w", err)
	}
	recordsViolation := trace.Property.Name != "" && !trace.Witness
	// What a fresh check finds says nothing for a run that began, and was then not followed.
	strays := replayed.Afresh && !replayed.Runs && replayed.Trace != nil
	if !strays && (replayed.Violates || replayed.Inconclusive || replayed.Runs && !recordsViolation) {
		return nil
	}
	refusal := &counterexamples.Refusal{Step: replayed.Step, Why: replayed.Reason}
	return fmt.Errorf("the trace is damaged, or its spec no longer means what it did: on that spec too, %v; "+
		"check the spec again, and save a new trace", refusal)
}

// sourceFiles serves a trace's sources under their own names, which may be absolute.
type sourceFiles []system.Source

func (s sourceFiles) Open(name string) (fs.File, error) {
	i := slices.IndexFunc(s, func(source system.Source) bool { return source.Name == name })
	if i < 0 {
		return nil, fs.ErrNotExist
	}
	return fstest.MapFS{"source": {Data: []byte(s[i].Text)}}.Open("source")
}
