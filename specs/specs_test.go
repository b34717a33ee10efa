package specs_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/mc/mc/specs"
)

func ExampleFind() {
	entry, _ := specs.Find("chang-roberts")
	fmt.Println(entry.Topic, entry.Path)
	// Output: election election/chang-roberts.mc
}

func TestNamesAreUniqueAcrossTopics(t *testing.T) {
	paths, err := fs.Glob(specs.FS, "*/*.mc")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		_, file, _ := strings.Cut(path, "/")
		if entry, _ := specs.Find(strings.TrimSuffix(file, ".mc")); entry.Path != path {
			t.Errorf("%s is hidden by %q", path, entry.Path)
		}
	}
}

func TestEverySpecOpensWithASentence(t *testing.T) {
	for _, entry := range specs.All() {
		if summary := entry.Summary(); !strings.HasSuffix(summary, ".") || len(strings.Fields(summary)) < 4 {
			t.Errorf("%s: the summary is %q", entry.Path, summary)
		}
	}
}
