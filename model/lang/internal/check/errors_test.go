package check

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/internal/diagnostic"
)

func glob(t testing.TB, patterns ...string) (names []string) {
	for _, pattern := range patterns {
		found, err := filepath.Glob(pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		names = append(names, found...)
	}
	return names
}

func contents(t testing.TB, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func loadText(text string) (*Checked, error) {
	return loadFiles("a.mc", map[string]string{"a.mc": text})
}

func loadFiles(name string, files map[string]string) (*Checked, error) {
	return Load(name, func(name string) ([]byte, error) {
		if text, ok := files[name]; ok {
			return []byte(text), nil
		}
		return nil, os.ErrNotExist
	})
}

func mustLoad(t *testing.T, text string) *Checked {
	t.Helper()
	checked, err := loadText(text)
	if err != nil {
		t.Fatal(err)
	}
	return checked
}

func wantError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %.300v, want %q", what, err, want)
	}
}

// Each line has exactly the errors that match the patterns after its "// want".
func TestErrorsAreReportedOnceOnTheirLine(t *testing.T) {
	for _, name := range glob(t, "testdata/errors/*.mc") {
		_, err := Load(name, os.ReadFile)
		list, _ := errors.AsType[diagnostic.List](err)
		for i, line := range strings.Split(contents(t, name), "\n") {
			_, wants, _ := strings.Cut(line, "// want ")
			for _, quoted := range regexp.MustCompile("`([^`]*)`").FindAllStringSubmatch(wants, -1) {
				pattern := regexp.MustCompile(quoted[1])
				found := slices.IndexFunc(list, func(e *diagnostic.Error) bool {
					return e.At.Line == i+1 && pattern.MatchString(e.Message)
				})
				if found < 0 {
					t.Errorf("%s:%d: no error matches %s", name, i+1, pattern)
				} else {
					list = slices.Delete(list, found, found+1)
				}
			}
		}
		for _, extra := range list {
			t.Errorf("unwanted: %v", extra)
		}
	}
}

func TestLimitsRefuseWhatLaterPassesCouldNotBear(t *testing.T) {
	// chain writes a line for each i, which refers to i-1.
	chain := func(first, line string, n int, backwards bool) string {
		lines := []string{first}
		for i := 1; i <= n; i++ {
			lines = append(lines, fmt.Sprintf(line, i, i-1))
		}
		if backwards {
			slices.Reverse(lines)
		}
		return strings.Join(lines, "\n")
	}
	for _, test := range []struct {
		first, line string
		fine, over  int
		want        string
	}{
		{"def f0() = 1", "def f%d() = f%d()", 500, 5000, "levels deep"},
		{"const c0 = 1", "const c%d = c%d", 500, 5000, "levels deep"},
		{"def f0() = 1", "def f%d() = f%d() + f%[2]d()", 12, 100, "parts"},
		{"proc p0() {}", "proc p%d() { p%d() }", 90, 5000, "levels deep"},
		{"proc p0() {}", "proc p%d() { p%d(); p%[2]d() }", 12, 90, "parts"},
		{"type T0 = bool", "type T%d = struct { a, b: T%d }", 8, 100, "parts"},
		{"message M0", "message M%d(a, b: M%d)", 8, 100, "parts"},
		{"const c0 = 1", "const c%d = (a: c%d, b: c%[2]d)", 8, 100, "parts"},
		{"message M", "process P%d { on M from q { send M to q } } // %d", 20, 300, "kinds of process"},
		{"", "invariant i%d: x%d", 0, 5000, "too many errors"},
	} {
		for _, backwards := range []bool{false, true} {
			mustLoad(t, chain(test.first, test.line, test.fine, backwards))
			_, err := loadText(chain(test.first, test.line, test.over, backwards))
			wantError(t, test.line, err, test.want)
		}
	}
	_, err := loadText("const C = " + strings.Repeat("{a for a, b in ", 80) + "{1}" + strings.Repeat("}", 80))
	wantError(t, "shared binder sets", err, "parts")
	_, err = loadText(strings.Repeat("\n", 1<<20+1))
	wantError(t, "a large file", err, "a.mc: the file is larger than the limit of 1 MiB")
}
