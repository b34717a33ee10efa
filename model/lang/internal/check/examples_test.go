package check

import (
	"os"
	"path/filepath"
	"testing"
)

func TestExamplesCheck(t *testing.T) {
	names, _ := filepath.Glob("../../testdata/examples/*.mc")
	if len(names) == 0 {
		t.Fatal("no examples")
	}
	for _, name := range names {
		if _, err := Load(name, os.ReadFile); err != nil {
			t.Error(err)
		}
	}
}
