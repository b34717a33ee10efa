package main

import (
	"fmt"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// stores are the sizes of LTSmin's stores for a twin, as powers of two. The stores cannot grow.
type stores struct {
	states int // the least size that the states fill to under 85%
	parts  int // and the same for the parts of states, which the tree shares among them
}

// table returns the flags of the search that keeps whole states, in its table and in its queues.
func (s stores) table() []string {
	return []string{"--state=table", "--no-ref", fmt.Sprint("--size=", s.states)}
}

// compact returns the flags of the search that needs the least memory. Its tree
// cannot have more room for parts than for states.
func (s stores) compact() []string {
	size := max(s.states, s.parts)
	return []string{"--state=cleary-tree", fmt.Sprint("--size=", size), fmt.Sprint("--ratio=", size-s.parts)}
}

// findLTSmin notes LTSmin's version, if it is installed.
func (b *bench) findLTSmin() error {
	for _, program := range []string{"spins", "prom2lts-mc"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil
		}
	}
	const statusAfterVersion = 255
	m, err := b.execute("", statusAfterVersion, "prom2lts-mc", "--version")
	b.ltsminVersion = strings.TrimSpace(string(m.output))
	return err
}

func (b *bench) hasLTSmin() bool { return b.ltsminVersion != "" }

// ltsmin measures LTSmin's multi-core search of a twin, with the flags of a store.
func (r *row) ltsmin(s subject, t twin, store []string) measure {
	if !r.runs(t) || !r.hasLTSmin() {
		return measure{}
	}
	return r.take(func() (measure, error) {
		source, err := r.source(s, t, ".pml")
		if err != nil {
			return measure{}, err
		}
		// -C keeps each guard whole.
		library, err := r.buildForLTSmin(s, source, "-C")
		if err != nil {
			return measure{}, err
		}
		search := []string{"prom2lts-mc", fmt.Sprint("--threads=", runtime.GOMAXPROCS(0)), "--action=assert"}
		m, err := r.time(0, slices.Concat(search, store, []string{library})...)
		if err != nil {
			return m, err
		}
		m.states, err = ltsminStates(m.log)
		m.states -= t.extra
		return m, err
	})
}

// symbolicLTSmin measures LTSmin's symbolic search of a twin. It only counts the states: the twin's assertion is
// left out, since it reads so many variables that LTSmin would have to list the states.
func (r *row) symbolicLTSmin(s subject, t twin, flags []string) measure {
	if !r.runs(t) || !r.hasLTSmin() {
		return measure{}
	}
	return r.take(func() (measure, error) {
		if _, err := exec.LookPath("prom2lts-sym"); err != nil {
			return measure{}, nil
		}
		source, err := r.source(s, t, ".pml")
		if err != nil {
			return measure{}, err
		}
		library, err := r.buildForLTSmin(s, regexp.MustCompile(`.*assert\(false\).*`).ReplaceAllString(source, ""))
		if err != nil {
			return measure{}, err
		}
		m, err := r.time(0, slices.Concat([]string{"prom2lts-sym", "--precise"}, flags, []string{library})...)
		if err != nil {
			return m, err
		}
		m.states, err = number(m.log, `has precisely (\d+) states`)
		m.states -= t.extra
		return m, err
	})
}

// ltsminStates reads LTSmin's report. LTSmin exits with 0 after a failed assertion.
func ltsminStates(log []byte) (int64, error) {
	if trouble := regexp.MustCompile(`Error.*`).Find(log); trouble != nil {
		return 0, fmt.Errorf("LTSmin reports %q", trouble)
	}
	return number(log, `Explored (\d+) states`)
}

// buildForLTSmin returns the path of the library that SpinS makes of a twin.
func (b *bench) buildForLTSmin(s subject, source string, flags ...string) (string, error) {
	dir, _, err := b.compile(b.work, source, ".pml")
	if err != nil {
		return "", err
	}
	expanded, err := b.execute(dir, 0, "gcc", "-E", "-P", "-x", "c", filepath.Join(dir, "model.pml"))
	if err != nil {
		return "", err
	}
	// -S leaves out what only partial order needs, and -o3 merges no statements.
	spins := slices.Concat([]string{"env", "CFLAGS=" + b.optimised("-O3") + " -march=native -DNDEBUG", "spins"},
		flags, []string{"-S", "-o3", "model.pml"})
	return b.cached(s.name(), literalSizes(string(expanded.output)), recipe{
		version: b.ltsminVersion, extension: ".pml", steps: [][]string{spins}, product: "model.pml.spins",
	})
}

// literalSizes works out the constant expressions in square brackets, where SpinS takes only a number.
func literalSizes(promela string) string {
	return regexp.MustCompile(`\[[\d\s()*+-]+\]`).ReplaceAllStringFunc(promela, func(bracketed string) string {
		size, err := types.Eval(token.NewFileSet(), nil, token.NoPos, bracketed[1:len(bracketed)-1])
		if err != nil {
			return bracketed
		}
		return fmt.Sprintf("[%v]", size.Value)
	})
}
