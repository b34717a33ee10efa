package memory

import (
	"errors"
	"fmt"

	"github.com/mc/mc/model/system"
)

// An Error says that memory ran out, and why.
type Error struct {
	// Needed is the bytes that were wanted at that moment, with what was in use.
	// The whole of the work may take far more.
	Needed int64
	// AddressSpace says that the system gave less than the limit allows, so that a
	// higher limit would not help.
	AddressSpace bool `json:",omitempty"`
	// Work names what ran out, if that was no search: "compiling the spec", say.
	Work string `json:",omitempty"`
	// NoScratch says that a search had no folder to move its states to, and
	// SpillFailure what went wrong when it tried.
	NoScratch    bool   `json:",omitempty"`
	SpillFailure string `json:",omitempty"`
}

func (e *Error) Error() string {
	return fmt.Sprintf("out of memory: at least %d bytes are needed", e.Needed)
}

// Shortage returns an *Error if err says that a budget or a model ran out of memory. For any other error it
// returns nil.
func Shortage(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if ofModel, ok := errors.AsType[*system.MemoryError](err); ok {
		return &Error{Work: ofModel.What}
	}
	return nil
}
