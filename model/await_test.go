package model_test

import (
	"context"
	"errors"
	"testing"

	"github.com/mc/mc/model"
)

type closable chan struct{}

func (c closable) Close() { close(c) }

func TestAwaitLeavesACompilationThatOutlastsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	release, made := make(chan struct{}), make(closable)
	_, err := model.Await(ctx, func() (closable, error) {
		cancel()
		<-release
		return made, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	close(release)
	<-made // closed, since nobody else can
}
