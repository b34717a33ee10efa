package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mc/mc/cmd/mc/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/specs"
)

// A source is a spec that a user named: a file, or an entry of the catalogue.
type source struct {
	name     string
	embedded string // the path in specs.FS, for an entry
}

func (s source) load() (*lang.Spec, error) {
	if s.embedded != "" {
		return lang.LoadFS(specs.FS, s.embedded)
	}
	return lang.Load(s.name)
}

// findSpec prefers a file to the catalogue, and the catalogue to a folder.
func findSpec(name string) (source, error) {
	info, err := os.Stat(name)
	if err == nil && !info.IsDir() {
		return source{name: name}, nil
	}
	if entry, ok := specs.Find(name); ok {
		return source{name: name, embedded: entry.Path}, nil
	}
	if err == nil {
		return source{}, fmt.Errorf("%s is a folder; name one spec, or run all their tests with \"mc test %s/...\"", name, filepath.ToSlash(filepath.Clean(name)))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return source{}, err
	}
	return source{}, fmt.Errorf("%q is neither a file nor in the catalogue%s", name, suggest(name, specsNear(name), `; "mc list" shows the catalogue`))
}

// specsNear lists the specs in the folder that a name points into, and the catalogue.
func specsNear(name string) []string {
	folder, _ := filepath.Split(name)
	files, _ := os.ReadDir(filepath.Dir(name)) // a missing folder offers nothing
	var names []string
	for _, file := range files {
		if strings.HasSuffix(file.Name(), ".mc") {
			names = append(names, folder+file.Name())
		}
	}
	return append(names, catalogueNames()...)
}

// loadSpec also makes sure that none of the command's outputs would replace it.
func loadSpec(name string, outputs ...string) (*lang.Spec, error) {
	found, err := findSpec(name)
	if err != nil {
		return nil, err
	}
	spec, err := found.load()
	if err != nil {
		return nil, err
	}
	return spec, spare(spec, outputs...)
}

// instances returns what the flags select, and the test that they name, if any.
func (f *settingFlags) instances(ctx context.Context, spec *lang.Spec) ([]lang.Instance, lang.Test, error) {
	if f.test == "" {
		instances, err := spec.InstancesContext(ctx, f.Setting)
		return instances, lang.Test{}, err
	}
	names := testNames(spec)
	i := slices.Index(names, f.test)
	if len(names) == 0 {
		return nil, lang.Test{}, fmt.Errorf("--test %q: the spec has no tests", f.test)
	} else if i < 0 {
		return nil, lang.Test{}, fmt.Errorf("--test %q: there is no such test%s", f.test,
			suggest(f.test, names, `; the spec has "`+strings.Join(names, `", "`)+`"`))
	}
	test := spec.Tests()[i]
	instances, err := test.InstancesContext(ctx, f.Setting)
	return instances, test, err
}

// system builds the one instance that the flags select.
func (f *settingFlags) system(ctx context.Context, spec *lang.Spec) (system.System, error) {
	instances, _, err := f.instances(ctx, spec)
	if err != nil {
		return nil, err
	}
	if first := instances[0]; len(instances) > 1 {
		var flags []string
		for _, i := range sweptParams(instances) {
			flags = append(flags, "-p "+report.Label(first.Params[i:i+1], ""))
		}
		if first.Topology != "" {
			flags = append(flags, "--topology '"+first.Topology+"'")
		}
		return nil, fmt.Errorf("this command takes one instance, and the setting has %d; pick one, such as: %s",
			len(instances), strings.Join(flags, " "))
	}
	return instances[0].System(ctx)
}

// sweptParams returns the indices of the parameters in which instances differ.
func sweptParams(instances []lang.Instance) (swept []int) {
	for i, param := range instances[0].Params {
		value := param.Value.String()
		if slices.ContainsFunc(instances, func(other lang.Instance) bool { return other.Params[i].Value.String() != value }) {
			swept = append(swept, i)
		}
	}
	return swept
}
