package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/specs"
)

// A source is a spec that a user named: a file, or an entry of the catalogue.
type source struct {
	name     string
	embedded string // the path in specs.FS, for an entry
}

// load gives up soon after ctx ends, since the file may be a pipe that never closes. An
// ordinary file still loads, so that its errors are reported however short the timeout is.
func (s source) load(ctx context.Context) (*lang.Spec, error) {
	if s.embedded != "" {
		return lang.LoadFS(specs.FS, s.embedded)
	}
	lasting, cancel := withGrace(ctx)
	defer cancel()
	spec, err := await(lasting, func() (*lang.Spec, error) { return lang.Load(s.name) })
	if lasting.Err() != nil {
		return nil, ctx.Err()
	}
	return spec, err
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
		const problem = `%s is a folder; name one spec, or run all their tests with "mc test %s/..."`
		return source{}, fmt.Errorf(problem, name, filepath.ToSlash(filepath.Clean(name)))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return source{}, err
	}
	repair := suggest(name, specsNear(name), `; "mc list" shows the catalogue`)
	return source{}, fmt.Errorf("%q is neither a file nor in the catalogue%s", name, repair)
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
func loadSpec(ctx context.Context, name string, outputs ...string) (*lang.Spec, error) {
	found, err := findSpec(name)
	if err != nil {
		return nil, err
	}
	spec, err := found.load(ctx)
	if err != nil {
		return nil, err
	}
	return spec, refuseOverwrite(spec, outputs...)
}
