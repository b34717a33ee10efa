package symbolic

import (
	"cmp"
	"context"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

const (
	// pollTicks is how many ticks are charged to the manager at a time.
	pollTicks = 256
	// gateBytes is the memory of a gate, with its place in the tables. A circuit may always have leastGates.
	gateBytes, leastGates = 96, 1 << 18
)

// A meter counts the work on circuits as the manager's, and ends it when that stops or a limit is reached.
type meter struct {
	ctx     context.Context
	m       *bdd.Manager
	circuit *circuit.Circuit
	ticks   int // not charged yet
	gates   int // charged so far
}

// stopped is the panic that unwinds the work under run.
type stopped struct{ err error }

func stop(err error) {
	if err != nil {
		panic(stopped{err})
	}
}

// run calls work, and returns what stopped it or the manager.
func (t *meter) run(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stopped:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return t.m.Err()
}

// tick counts one gate, statement or expression.
func (t *meter) tick() { t.spend(1) }

func (t *meter) spend(ticks int) {
	t.ticks += ticks
	if t.ticks < pollTicks {
		return
	}
	t.m.Charge(gateBytes * int64(t.circuit.Len()-t.gates))
	t.gates = t.circuit.Len()
	t.m.Spend(int64(t.ticks))
	t.ticks = 0
	stop(cmp.Or(t.m.Err(), t.ctx.Err()))
	if int64(t.circuit.Len()) > max(system.Memory(t.ctx)/gateBytes, leastGates) {
		stop(&system.MemoryError{What: "encoding the spec as diagrams"})
	}
}
