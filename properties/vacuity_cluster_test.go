package properties_test

import (
	"bytes"
	"sync"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// A rankOfTwo is one end of a transport within this process.
type rankOfTwo struct {
	rank  int
	inbox [2]chan []byte
}

func (r rankOfTwo) Rank() int { return r.rank }
func (r rankOfTwo) Size() int { return 2 }

func (r rankOfTwo) Exchange(out [][]byte) ([][]byte, error) {
	other, in := 1-r.rank, make([][]byte, 2)
	r.inbox[other] <- bytes.Clone(out[other])
	in[r.rank], in[other] = bytes.Clone(out[r.rank]), <-r.inbox[r.rank]
	return in, nil
}

func TestAPremiseThatOneRankMeetsIsMetForAll(t *testing.T) {
	system := compile(t, `var n = 0
		action up { n = (n + 1) % 50 }
		invariant once: n == 33 -> n > 0
		invariant never: n == 50 -> false`, lang.Setting{})
	inbox := [2]chan []byte{make(chan []byte, 1), make(chan []byte, 1)}
	var ranks sync.WaitGroup
	for rank := range 2 {
		ranks.Go(func() {
			cluster, err := explorer.NewCluster(rankOfTwo{rank, inbox})
			if err != nil {
				t.Error(err)
				return
			}
			report, err := properties.Check(
				cluster.Context(t.Context()),
				system,
				properties.Options{Cluster: cluster, Workers: 1},
			)
			if err != nil || report.Result("once").Vacuous || !report.Result("never").Vacuous {
				t.Errorf("rank %d: %+v, %v", rank, report, err)
			}
			if err := cluster.Leave(err); err != nil {
				t.Error(err)
			}
		})
	}
	ranks.Wait()
}
