package analysis_test

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/analysis"
	"github.com/mc/mc/specs"
)

var whole = flag.Bool("whole-catalogue", false, "try every prefix, name and token of the catalogue, and not a sample")

// sample returns every step-th of some items, or all of them with -whole-catalogue.
func sample[T any](items []T, step int) (some []T) {
	for i, item := range items {
		if *whole || (i+len(items))%step == 0 {
			some = append(some, item)
		}
	}
	return some
}

// A workspace has the texts of files, by name.
type workspace map[string]string

func (w workspace) read(name string) ([]byte, error) {
	if text, ok := w[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (w workspace) names() []string { return slices.Sorted(maps.Keys(w)) }

func (w workspace) open(t testing.TB, name string) *analysis.Document {
	t.Helper()
	readOnly := func(name string) bool { return strings.HasPrefix(name, "catalogue/") }
	d, err := analysis.Open(name, analysis.Files{Read: w.read, ReadOnly: readOnly, Specs: w.names})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (w workspace) with(name, text string) workspace {
	changed := maps.Clone(w)
	changed[name] = text
	return changed
}

func (w workspace) edited(edits []analysis.Edit) workspace {
	changed := maps.Clone(w)
	for _, e := range slices.Backward(edits) {
		changed[e.File] = changed[e.File][:e.Start] + e.Text + changed[e.File][e.End:]
	}
	return changed
}

// cursor marks an offset in the text of a test.
const cursor = "‸"

// openAt takes the cursor out of the file that has it, and opens that file.
func (w workspace) openAt(t *testing.T) (d *analysis.Document, offset int) {
	t.Helper()
	for name, text := range w {
		if offset := strings.Index(text, cursor); offset >= 0 {
			w[name] = strings.Replace(text, cursor, "", 1)
			return w.open(t, name), offset
		}
	}
	t.Fatal("no file has a cursor")
	return nil, 0
}

func readAll(t testing.TB, files fs.FS, patterns ...string) workspace {
	w := workspace{}
	for _, pattern := range patterns {
		names, err := fs.Glob(files, pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, name := range names {
			data, err := fs.ReadFile(files, name)
			if err != nil {
				t.Fatal(err)
			}
			w[name] = string(data)
		}
	}
	return w
}

func catalogue(t testing.TB) workspace { return readAll(t, specs.FS, "*/*.mc") }

// corpus is the catalogue and the compiler's own test specs, which use every form of the language.
func corpus(t testing.TB) workspace {
	w := readAll(t, os.DirFS(".."), "testdata/*/*.mc", "internal/check/testdata/*.mc")
	maps.Copy(w, catalogue(t))
	return w
}
