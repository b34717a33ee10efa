package lang_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

var replaying = flag.Bool("replay", false, "also store and replay each counterexample that is compared")

// stillViolates wants a counterexample to violate its property after it was stored and read back.
func stillViolates(sys system.System, trace *counterexamples.Trace) error {
	write, err := counterexamples.RendererFor("trace.json")
	if err != nil {
		return err
	}
	var stored bytes.Buffer
	if err := write(&stored, trace); err != nil {
		return err
	}
	read, err := counterexamples.Read(&stored)
	if err != nil {
		return err
	}
	replayed, err := properties.Replay(context.Background(), sys, read)
	if err == nil && (!replayed.Violates || !replayed.Runs) {
		return fmt.Errorf("at step %d, %s", replayed.Step, replayed.Reason)
	}
	return err
}
