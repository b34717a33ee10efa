package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	examples   = "model/lang/testdata/examples/"
	yardsticks = "bench/yardsticks/"
	models     = "bench/models/"
	protocols  = "bench/protocols/"
	catalogue  = "specs/"
)

// A subject is a spec at a size.
type subject struct {
	spec        string // from the module's root, without ".mc"
	full, quick string // parameters, such as "N=4 MaxClock=3"
	only        string // the properties to check; empty for all
	test        string // the spec's test whose setting is the full size, if any
	engine      string // empty for the explicit one

	// The spec is checked with these lines added, and each old text replaced by a new.
	added    string
	replaced []string
}

func (s subject) name() string { return path.Base(s.spec) }

func (s subject) checking(only string) subject {
	s.only = only
	return s
}

// The engines of mc.
const (
	explicit = "explicit"
	symbolic = "symbolic"
	auto     = "auto"
)

func (s subject) on(engine string) subject {
	s.engine = engine
	return s
}

func (s subject) sized(full, quick string) subject {
	s.full, s.quick = full, quick
	return s
}

func (b *bench) params(s subject) []string {
	if b.quick {
		return strings.Fields(s.quick)
	}
	return strings.Fields(s.full)
}

func (b *bench) label(s subject) string {
	if s.test != "" && !b.quick {
		return fmt.Sprintf("%s %q", s.name(), s.test)
	}
	return strings.Join(append([]string{s.name()}, b.params(s)...), " ")
}

// arguments returns what follows "mc check" for a subject.
func (b *bench) arguments(s subject) ([]string, error) {
	file, err := b.file(s)
	args := []string{file, "--format", "json"}
	for _, param := range b.params(s) {
		args = append(args, "-p", param)
	}
	if s.only != "" {
		args = append(args, "--only", s.only)
	}
	if s.test != "" && !b.quick {
		args = append(args, "--test", s.test)
	}
	return args, err
}

// file returns the path of a subject's spec, or of a copy with the subject's edits.
func (b *bench) file(s subject) (string, error) {
	original := filepath.Join(b.root, s.spec+".mc")
	if s.added == "" && len(s.replaced) == 0 {
		return original, nil
	}
	source, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	text := string(source)
	for i := 0; i < len(s.replaced); i += 2 {
		if !strings.Contains(text, s.replaced[i]) {
			return "", fmt.Errorf("%s.mc has no %q to replace", s.spec, s.replaced[i])
		}
		text = strings.ReplaceAll(text, s.replaced[i], s.replaced[i+1])
	}
	edited := filepath.Join(b.work, s.name()+".mc")
	return edited, os.WriteFile(edited, []byte(text+s.added+"\n"), 0o644)
}

// The exit statuses of mc.
const (
	holds        = 0
	violated     = 1
	badInput     = 2
	inconclusive = 3
)

// check measures mc check, and expects every property to hold.
func (r *row) check(s subject, flags ...string) measure { return r.mc("check", holds, s, flags...) }

func (r *row) mc(command string, status int, s subject, flags ...string) measure {
	return r.take(func() (measure, error) {
		args, err := r.arguments(s)
		if err != nil {
			return measure{}, err
		}
		if command == "check" && s.engine != auto {
			args = append(args, "--engine", cmp.Or(s.engine, explicit))
		}
		return r.reporting(status, "mc", slices.Concat([]string{command}, args, flags)...)
	})
}

// reporting measures a program under test that prints a report as JSON.
func (b *bench) reporting(status int, program string, args ...string) (measure, error) {
	return withReport(b.time(status, append([]string{filepath.Join(b.work, program)}, args...)...))
}

// withReport adds to a measure what its output reports.
func withReport(m measure, err error) (measure, error) {
	if err != nil || m.status == badInput {
		return m, err
	}
	var report struct {
		Instances []struct {
			Engine              string
			States, Transitions big.Int
			Params              map[string]json.RawMessage
			Simulation          struct{ Steps int64 }
			Properties          []struct {
				Name, Kind    string
				Value         json.RawMessage
				Stabilization struct {
					WorstCase int `json:"worst_case"`
				}
			}
		}
	}
	if err := json.Unmarshal(m.output, &report); err != nil {
		return m, fmt.Errorf("the report: %w", err)
	}
	m.output = nil // it may hold a long trace
	m.instances = len(report.Instances)
	m.exactStates, m.kinds = new(big.Int), map[string]string{}
	for _, instance := range report.Instances {
		m.exactStates.Add(m.exactStates, &instance.States)
		m.transitions += instance.Transitions.Int64()
		m.steps += instance.Simulation.Steps
		m.engine, m.params = instance.Engine, instance.Params
		for _, property := range instance.Properties {
			m.kinds[property.Name] = property.Kind
			m.worstCase = max(m.worstCase, property.Stabilization.WorstCase)
			if property.Value != nil {
				m.figures = append(m.figures, fmt.Sprintf("%s = %.9s", property.Name, property.Value))
			}
		}
	}
	if m.exactStates.IsInt64() {
		m.states = m.exactStates.Int64()
	}
	return m, nil
}
