package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/heap"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// maxWorkers is far above any machine, and keeps a typing error from exhausting memory.
const maxWorkers = 4096

// signalEcho is how long further signals count as the first. timeout(1), for one, signals
// both its child and the child's group.
const signalEcho = 250 * time.Millisecond

// limitFlags say what a run may spend.
type limitFlags struct {
	sweep.Budget
	timeout time.Duration
}

func (f *limitFlags) declare(command *cobra.Command) {
	command.Flags().Var(count(&f.Workers, maxWorkers), "workers", "use `N` threads (default: one a core)")
	f.declareTimeout(command)
}

// declareForOneThread is for a command that works on one thread.
func (f *limitFlags) declareForOneThread(command *cobra.Command) {
	f.declareTimeout(command)
	f.declareMemory(command)
}

func (f *limitFlags) declareTimeout(command *cobra.Command) {
	timeout := parsed[time.Duration]{&f.timeout, parseDuration}
	command.Flags().Var(timeout, "timeout", "stop after this `TIME`, such as 30s or 10m")
}

func (f *limitFlags) declareMemory(command *cobra.Command) {
	memory := parsed[int64]{&f.Memory, parseSize}
	command.Flags().Var(memory, "memory", "keep within this `SIZE`, such as 4GiB (default: 80% of memory)")
}

// context ends at the timeout, at a signal to stop, or when the process has outgrown
// its memory, which it also carries as system.Memory. A second signal kills.
func (f *limitFlags) context() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() { time.AfterFunc(signalEcho, stop) })
	memory := cmp.Or(f.Memory, properties.DefaultMemory())
	ctx = heap.Watch(system.WithMemory(ctx, memory), memory)
	if f.timeout == 0 {
		return ctx, stop
	}
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	return ctx, func() {
		cancel()
		stop()
	}
}

// stopped returns the limit or signal that an error stands for, if any. It then says
// so on standard error, and makes the exit status inconclusive.
func (a *app) stopped(ctx context.Context, err error) properties.Stop {
	if err != nil && ctx.Err() != nil {
		err = ctx.Err() // work that is cut short may fail in any way
	}
	stop, reason := properties.StopOf(ctx, err)
	if stop != properties.Finished {
		a.status = exitInconclusive
		fmt.Fprintln(a.stderr, "inconclusive:", reason)
	}
	return stop
}

// grace is how long reading a spec or writing a long run may go on after a stop.
const grace = 300 * time.Millisecond

// withGrace returns a context that ends a little after ctx does, with a stoppedError as its cause.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		_, reason := properties.StopOf(ctx, ctx.Err())
		time.AfterFunc(grace, func() { cancel(stoppedError(reason)) })
	})
	return lasting, func() {
		stop()
		cancel(nil)
	}
}

// await returns what read does, unless ctx ends first. Reading cannot be interrupted,
// so it then goes on in the background until the process ends.
func await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
