package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mc/mc/properties"
)

// The clock in these tests is simulated.

func advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestAPipeGetsAPlainLineNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		m := Start(&out, nil, 3)
		m.Finished()
		m.Update("N=5", properties.Progress{Phase: "exploring", States: 100})
		advance(2 * time.Second)
		m.Update("N=5", properties.Progress{
			Phase: "exploring", States: 3_000_100, Depth: 17, Frontier: 812, Memory: 64 << 20,
		})
		advance(9 * time.Second)
		m.Stop()
		advance(time.Minute)
		want := "10s [1/3] N=5 exploring: 3.0M states, 1.5M/s, depth 17, frontier 812, 64 MiB\n"
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}

func TestATerminalLineFitsAndIsTakenAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		m := Start(&out, func() int { return 16 }, 1)
		m.Update("", properties.Progress{Phase: "exploring", States: 100})
		advance(liveDelay)
		m.Stop()
		if want := "\r0s exploring: 1\x1b[K\r\x1b[K"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}
