package explorer

import (
	"context"

	"github.com/mc/mc/explorer/internal/cluster"
)

// A Transport connects the processes, or ranks, that share a search.
type Transport interface {
	Rank() int
	Size() int
	// Exchange is called by all ranks together. It sends out[r] to rank r, and
	// returns what each rank sent to this one, valid until the next call.
	Exchange(out [][]byte) (in [][]byte, err error)
}

// A Cluster lets ranks search together, each storing a part of the states. All
// must make the same calls of Search and Path, from one goroutine, and all get
// the same results. A nil Cluster is a process by itself.
type Cluster struct{ ranks *cluster.Group }

// NewCluster makes a cluster of the transport's ranks.
func NewCluster(transport Transport) (*Cluster, error) {
	group, err := cluster.NewGroup(transport.Rank(), transport.Size(), transport.Exchange)
	if err != nil {
		return nil, err
	}
	return &Cluster{group}, nil
}

func (c *Cluster) group() *cluster.Group {
	if c == nil {
		return nil
	}
	return c.ranks
}

// Context returns the context for all work on the cluster, given this rank's own.
//
// The ranks' own contexts end at different moments. If each rank acted on its own, they would no longer make the
// same calls. The returned context ends on all ranks at once, when a search finds that any rank's own has ended.
func (c *Cluster) Context(own context.Context) context.Context { return c.group().Context(own) }

// Rank is this process's number, from 0.
func (c *Cluster) Rank() int { return c.group().Rank() }

// Size is the number of ranks.
func (c *Cluster) Size() int { return c.group().Size() }

// Leave waits until all ranks have left. Any that still search fail, with the
// reason if there is one, rather than wait for this one for ever.
func (c *Cluster) Leave(reason error) error { return c.group().Leave(reason) }
