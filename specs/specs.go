// Package specs embeds the catalogue: classic distributed algorithms as verified
// specs, in a folder for each topic.
package specs

import (
	"cmp"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// FS holds each file of the catalogue as topic/name.mc.
//
//go:embed */*.mc
var FS embed.FS

// An Entry is one file of the catalogue.
type Entry struct {
	Name  string // such as "chang-roberts"
	Topic string // such as "election"
	Path  string // in FS
}

// All returns the specs, by topic and then by name. It leaves out the files that
// only serve as imports, whose names start with "lib-".
func All() []Entry {
	var all []Entry
	for _, entry := range files() {
		if !strings.HasPrefix(entry.Name, "lib-") {
			all = append(all, entry)
		}
	}
	return all
}

// Find returns the spec or the import with a name.
func Find(name string) (Entry, bool) {
	for _, entry := range files() {
		if entry.Name == name {
			return entry, true
		}
	}
	return Entry{}, false
}

func files() []Entry {
	paths, _ := fs.Glob(FS, "*/*.mc") // fails only for a malformed pattern
	entries := make([]Entry, len(paths))
	for i, p := range paths {
		entries[i] = Entry{Name: strings.TrimSuffix(path.Base(p), ".mc"), Topic: path.Dir(p), Path: p}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Name, b.Name))
	})
	return entries
}

// Text returns the source of an entry that All or Find gave.
func (e Entry) Text() string {
	text, _ := FS.ReadFile(e.Path) // an embedded file is always readable
	return string(text)
}

// Summary returns the first sentence of the comment that opens the file.
func (e Entry) Summary() string {
	var words []string
	for line := range strings.Lines(e.Text()) {
		comment, ok := strings.CutPrefix(line, "//")
		if !ok || strings.TrimSpace(comment) == "" {
			break
		}
		for word := range strings.FieldsSeq(comment) {
			words = append(words, word)
			if strings.HasSuffix(word, ".") && word != "al." {
				return strings.Join(words, " ")
			}
		}
	}
	return strings.Join(words, " ")
}
