package validate

import (
	"encoding/binary"

	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
)

// A point is how far an explanation has got. Its bytes are a state of the search.
type point struct {
	state system.State
	// shift is what must be added to the epochs of the state to make them true.
	shift int64
	// positions has, for each log, how many of its events are explained.
	positions []int
	// crashed lists, in order, the processes that went down during a move, and whose crash may still be logged.
	crashed []int
}

func (p *point) appendTo(bytes []byte) []byte {
	bytes = binary.LittleEndian.AppendUint64(bytes, uint64(p.shift))
	for _, position := range p.positions {
		bytes = binary.LittleEndian.AppendUint64(bytes, uint64(position))
	}
	bytes = binary.LittleEndian.AppendUint64(bytes, uint64(len(p.crashed)))
	for _, process := range p.crashed {
		bytes = binary.LittleEndian.AppendUint64(bytes, uint64(process))
	}
	return inclusion.AppendWords(bytes, p.state)
}

// load undoes appendTo, for some number of logs. It reuses the point's memory.
func (p *point) load(bytes string, logs int) {
	word := func(i int) uint64 { return binary.LittleEndian.Uint64([]byte(bytes[8*i:][:8])) }
	p.shift, p.positions = int64(word(0)), p.positions[:0]
	for log := range logs {
		p.positions = append(p.positions, int(word(1+log)))
	}
	p.crashed = p.crashed[:0]
	for i := range int(word(1 + logs)) {
		p.crashed = append(p.crashed, int(word(2+logs+i)))
	}
	p.state = inclusion.WordsOf(p.state[:0], bytes[8*(2+logs+len(p.crashed)):])
}

// translatePoints returns the bytes of some points in a wider layout.
func translatePoints(points []string, logs int, translate translation) ([]string, error) {
	var p point
	var states []uint64
	for _, bytes := range points {
		p.load(bytes, logs)
		states = append(states, p.state...)
	}
	states, words, err := translate(states)
	if err != nil {
		return nil, err
	}
	for i, bytes := range points {
		p.load(bytes, logs)
		p.state = append(p.state[:0], states[i*words:][:words]...)
		points[i] = string(p.appendTo(nil))
	}
	return points, nil
}
