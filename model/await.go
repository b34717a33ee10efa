package model

import (
	"context"
	"time"
)

// patience is how long a compilation may outlast its context. Most need far less,
// and a check that is out of time still has a use for them.
const patience = 500 * time.Millisecond

// Await returns what compile makes, or the error of ctx soon after that ends.
// Compilers cannot be interrupted, so it is then left to finish alone, and its
// result is closed.
func Await[T interface{ Close() }](ctx context.Context, compile func() (T, error)) (T, error) {
	type outcome struct {
		made T
		err  error
	}
	done, abandoned := make(chan outcome), make(chan struct{})
	go func() {
		made, err := compile()
		select {
		case done <- outcome{made, err}:
		case <-abandoned:
			if err == nil {
				made.Close()
			}
		}
	}()
	var late <-chan time.Time
	for ended := ctx.Done(); ; {
		select {
		case o := <-done:
			return o.made, o.err
		case <-ended:
			ended, late = nil, time.After(patience)
		case <-late:
			close(abandoned)
			var nothing T
			return nothing, ctx.Err()
		}
	}
}
