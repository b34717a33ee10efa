package inclusion

import (
	"encoding/binary"

	"github.com/mc/mc/model/system"
)

// A situation is a state of an object, with its open calls. It is the word of that state, and then two words for
// each call. The calls are sorted, so that equal situations have equal bytes.
type situation string

// An openCall is a call that waits to take effect, or else the result of one that has.
type openCall struct {
	process int // or abandoned
	done    bool
	value   uint64
}

// abandoned is the process of a call that will never close. It may still take effect.
const abandoned = system.TopLevel - 1

const (
	stateBytes, callBytes = 8, 16
	// noCall is the index of a call that there is not.
	noCall = -1
)

func (s situation) word(at int) uint64 { return binary.LittleEndian.Uint64([]byte(s[at : at+8])) }

func (s situation) state() uint64 { return s.word(0) }

func (s situation) calls() int { return len(s) / callBytes }

func (s situation) call(i int) openCall {
	head := int64(s.word(stateBytes + i*callBytes))
	return openCall{process: int(head >> 1), done: head&1 != 0, value: s.word(stateBytes + i*callBytes + 8)}
}

// callOf returns the index of a process's open call, or noCall.
func (s situation) callOf(process int) int {
	for i := range s.calls() {
		if int64(s.word(stateBytes+i*callBytes))>>1 == int64(process) {
			return i
		}
	}
	return noCall
}

// resultOf returns that of a process's open call, if the call has taken effect.
func (s situation) resultOf(process int) (at int, result uint64, done bool) {
	at = s.callOf(process)
	if at == noCall {
		return at, 0, false
	}
	call := s.call(at)
	return at, call.value, call.done
}

// edited returns, in some room, a situation with another state, without one of the calls, and with some others.
func (s situation) edited(room []byte, state uint64, without int, with ...openCall) []byte {
	room = binary.LittleEndian.AppendUint64(room[:0], state)
	if without == noCall {
		room = append(room, s[min(stateBytes, len(s)):]...)
	} else {
		room = append(room, s[stateBytes:stateBytes+without*callBytes]...)
		room = append(room, s[stateBytes+(without+1)*callBytes:]...)
	}
	for _, call := range with {
		room = call.insertInto(room)
	}
	return room
}

func (c openCall) insertInto(s []byte) []byte {
	head := int64(c.process) << 1
	if c.done {
		head |= 1
	}
	at := len(s)
	s = append(s, make([]byte, callBytes)...)
	for ; at > stateBytes; at -= callBytes {
		before := s[at-callBytes : at]
		other := int64(binary.LittleEndian.Uint64(before))
		if other < head || other == head && binary.LittleEndian.Uint64(before[8:]) <= c.value {
			break
		}
		copy(s[at:], before)
	}
	binary.LittleEndian.PutUint64(s[at:], uint64(head))
	binary.LittleEndian.PutUint64(s[at+8:], c.value)
	return s
}
