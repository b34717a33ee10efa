package service

import (
	"fmt"
	"path"
	"strings"

	"github.com/mc/mc/specs"
)

// A CatalogueEntry is a spec to pick.
type CatalogueEntry struct {
	Name    string `json:"name"`
	Topic   string `json:"topic"`
	Path    string `json:"path"`
	Summary string `json:"summary"`
}

func catalogue() (entries []CatalogueEntry) {
	for _, entry := range specs.All() {
		entries = append(entries, CatalogueEntry{entry.Name, entry.Topic, entry.Path, entry.Summary()})
	}
	return entries
}

// source returns a file of the catalogue, by its name or its path.
func source(name string) (string, error) {
	entry, found := specs.Find(strings.TrimSuffix(path.Base(name), ".mc"))
	if !found {
		return "", fmt.Errorf("%q is not in the catalogue", name)
	}
	return entry.Text(), nil
}
