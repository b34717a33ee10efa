package service

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/cmd/internal/checking"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/specs"
)

// A Job is a spec, and the choice among its instances.
type Job struct {
	// Path is where the text lies among the catalogue's files, which it may import.
	Path    string  `json:"path"`
	Text    string  `json:"text"`
	Setting Setting `json:"setting"`
}

// A Setting has the values of the flags -p, --network and the like, and --test. What is blank is not set.
type Setting struct {
	Params      map[string]string `json:"params"`
	Assumptions map[string]string `json:"assumptions"`
	Test        string            `json:"test"`
}

func (s Setting) overrides() (setting lang.Setting) {
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		if value := strings.TrimSpace(s.Params[name]); value != "" {
			setting.Params = append(setting.Params, name+"="+value)
		}
	}
	for _, a := range checking.Assumptions {
		*a.Field(&setting) = strings.TrimSpace(s.Assumptions[a.Name])
	}
	return setting
}

func (j Job) load() (*lang.Spec, error) { return lang.LoadFS(overCatalogue{j.Path, j.Text}, j.Path) }

// standalone returns the spec with its imports included, as mc show prints one.
func standalone(job Job) (string, error) {
	spec, err := job.load()
	if err != nil {
		return "", err
	}
	return spec.Text()
}

// overCatalogue is the catalogue with one file added or replaced.
type overCatalogue struct{ path, text string }

func (o overCatalogue) Open(name string) (fs.File, error) {
	if name == o.path {
		return textFile{strings.NewReader(o.text)}, nil
	}
	return specs.FS.Open(name)
}

type textFile struct{ *strings.Reader }

func (textFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (textFile) Close() error               { return nil }
