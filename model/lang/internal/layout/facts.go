package layout

import (
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
)

// Facts lays out what a program learns of each source state. The facts begin with a bit for each atom.
type Facts struct {
	Words int
	// Each action has a bit, which says that it is enabled, and so do restarts. A healing counts as one.
	Actions []int
	Restart int
	// Receives has one for each process in lock step, which says that it has messages to receive.
	Receives []int
	// Asked has such a bit for each move that a condition asks about with "enabled".
	Asked map[instance.NamedMove]int
	// These mask the moves that keep a state from being stuck, from being final,
	// and from timing out.
	Enabled, Demanded, Ordinary bitset.Set
	// Unread is the bit that says that a stuck state has a message in flight.
	Unread int
}

// counterBits is the width of the counter of edges, in the low half of the last word.
const counterBits = 32

func newFacts(in *instance.Instance) Facts {
	asked := in.AskedMoves()
	receivers := 0
	if in.LockStep() {
		receivers = len(in.Processes)
	}
	words := core.WordsFor(len(in.Atoms)) + core.WordsFor(counterBits+len(in.Actions)+receivers+len(asked)+2)
	end := 64 * words
	f := Facts{Words: words, Enabled: bitset.New(end), Demanded: bitset.New(end), Ordinary: bitset.New(end)}
	// Bits are handed out from the top, and pass over the counter.
	free := end
	reserve := func(masks ...bitset.Set) int {
		if free == end-64+counterBits {
			free -= counterBits
		}
		free--
		for _, mask := range masks {
			mask.Add(uint32(free))
		}
		return free
	}
	f.Unread = reserve()
	f.Restart = reserve(f.Enabled, f.Demanded)
	for _, action := range in.Actions {
		switch decl := action.Decl; {
		case decl != nil && decl.Optional:
			f.Actions = append(f.Actions, reserve(f.Enabled))
		case decl != nil && decl.Timeout:
			f.Actions = append(f.Actions, reserve(f.Enabled, f.Demanded))
		default:
			f.Actions = append(f.Actions, reserve(f.Enabled, f.Demanded, f.Ordinary))
		}
	}
	for range receivers {
		f.Receives = append(f.Receives, reserve(f.Enabled, f.Demanded, f.Ordinary))
	}
	f.Asked = map[instance.NamedMove]int{}
	for _, move := range asked {
		f.Asked[move] = reserve()
	}
	return f
}

// Fired reports which actions are set in the union of some facts.
func (f *Facts) Fired(facts bitset.Set) []bool {
	fired := make([]bool, len(f.Actions))
	for i, bit := range f.Actions {
		fired[i] = facts.Has(uint32(bit))
	}
	return fired
}
