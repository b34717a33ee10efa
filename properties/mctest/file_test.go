package mctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

const lock = "testdata/lock.mc"

func checkingFile(path string, options ...Option) func(testing.TB) {
	return func(t testing.TB) { CheckFile(t, path, options...) }
}

func TestEachInstanceOfAFileIsChecked(t *testing.T) {
	// With the lock free, or one of N threads at one of two places.
	for i, report := range CheckFile(t, lock, Params("N=1..3")) {
		if want := int64(1 + 2*(i+1)); report.States != want {
			t.Errorf("N=%d: %d states, want %d", i+1, report.States, want)
		}
	}
	s := &spy{TB: t}
	s.expect(checkingFile(lock, Params("N=1..2", "atomic=false")), "N=2 atomic=false", "exclusion", "lock.mc:")
	s.expect(checkingFile(lock, Params("atomic=false"), Fails("exclusion")))
	s.expect(checkingFile(lock, Assuming(system.Assumptions{Daemon: "synchronous"})), "daemon synchronous", "violated")
	s.expect(checkingFile(lock, Params("M=1")), "fatal:")
	s.expect(checkingFile("testdata/absent.mc"), "fatal:", "absent.mc")
}

func TestTheTestsOfAFileRun(t *testing.T) {
	RunTests(t, lock)

	spec, err := lang.Parse("wrong.mc",
		"var on: bool = false\naction flip { on = !on }\ninvariant dark: !on\ntest \"hopeful\" { holds dark }\n")
	if err != nil {
		t.Fatal(err)
	}
	(&spy{TB: t}).expect(func(t testing.TB) { runTest(t, spec.Tests()[0]) }, "wrong.mc:4", "dark is violated", "flip")
}

func TestTheLogSaysWhatAPassLeavesOpen(t *testing.T) {
	const counter = "var n = 0\naction up { n = (n + 1) % 4 }\n"
	for want, text := range map[string]string{
		"within bounds":          counter + "bound small: n <= 2\ninvariant low: n < 3\n",
		"served holds vacuously": counter + "temporal served: n == 9 leadsto n == 0\n",
	} {
		path := filepath.Join(t.TempDir(), "spec.mc")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, check := range []func(testing.TB){
			checkingFile(path),
			func(t testing.TB) { runTest(t, load(t, path).DefaultTest()) },
		} {
			s := &spy{TB: t}
			s.expect(check)
			if !strings.Contains(s.log.String(), want) {
				t.Errorf("no %q in: %s", want, &s.log)
			}
		}
	}
}
