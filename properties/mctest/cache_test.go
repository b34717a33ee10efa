package mctest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// outsideSpec names the variable that tells TestOutsideSpec which file to load.
const outsideSpec = "MCTEST_OUTSIDE_SPEC"

// TestOutsideSpec is the test whose result go test must not cache for too long.
func TestOutsideSpec(t *testing.T) {
	path := os.Getenv(outsideSpec)
	if path == "" {
		t.Skip("TestAChangedImportOutsideTheModuleIsNoCachedPass runs this")
	}
	CheckFile(t, path)
}

func TestAChangedImportOutsideTheModuleIsNoCachedPass(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string, age time.Duration) {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		// A run that read a new file is not cached at all.
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	goTest := func() string {
		command := exec.Command("go", "test", "-vet=off", "-run", "^TestOutsideSpec$", ".")
		command.Env = append(os.Environ(), outsideSpec+"="+filepath.Join(folder, "spec.mc"))
		output, _ := command.CombinedOutput()
		return string(output)
	}
	write("spec.mc", "import \"limit.mc\"\nvar n = 0\naction step { n = 1 - n }\ninvariant low: n < Limit\n", time.Hour)
	write("limit.mc", "const Limit = 2\n", time.Hour)
	if output := goTest(); !strings.HasPrefix(output, "ok") {
		t.Fatal(output)
	}
	write("limit.mc", "const Limit = 1\n", time.Minute)
	if output := goTest(); !strings.Contains(output, "low is violated") {
		t.Error(output)
	}
}
