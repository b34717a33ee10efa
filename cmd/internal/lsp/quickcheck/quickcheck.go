// Package quickcheck checks a spec for a moment, and words each verdict for an editor. It is apart
// from package lsp, which does not depend on the search.
package quickcheck

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/mc/mc/cmd/internal/checking"
	"github.com/mc/mc/cmd/internal/heap"
	"github.com/mc/mc/cmd/internal/lsp"
	"github.com/mc/mc/cmd/internal/progress"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// Limits say what one check may spend.
type Limits struct {
	sweep.Budget
	Time time.Duration
}

// OnSaving leaves half of the cores to the editor, and to the answers of the server.
var OnSaving = Limits{sweep.Budget{Workers: max(1, runtime.GOMAXPROCS(0)/2), Memory: 512 << 20}, 2 * time.Second}

// Check is an [lsp.Checker]. It does what mc check --keep-going does within the limits: it checks
// the spec's default instance, or each member of its family of topologies.
func (l Limits) Check(ctx context.Context, spec *lang.Spec) []lsp.Mark {
	defer debug.FreeOSMemory() // the server may now idle for hours
	ctx, cancel := context.WithTimeout(ctx, l.Time)
	defer cancel()
	ctx = heap.Watch(system.WithMemory(ctx, l.Memory), l.Memory)

	instances, err := spec.InstancesContext(ctx, lang.Setting{})
	if err != nil {
		return unchecked(ctx, err)
	}
	job := sweep.Job{Options: properties.Options{KeepGoing: true, Abridge: true}}
	check, err := checking.All(ctx, instances, job, l.Budget, progress.NewStatus(len(instances)))
	if err != nil {
		return unchecked(ctx, err)
	}
	return marks(check)
}

// unchecked marks what kept a check from being made: a limit, or errors that only an instance shows.
func unchecked(ctx context.Context, err error) (marks []lsp.Mark) {
	if stop, reason := properties.StopOf(ctx, err); stop != properties.Finished {
		return []lsp.Mark{{Level: lsp.Doubtful, Message: inconclusive("every property", reason)}}
	}
	problems, inSpec := errors.AsType[lang.Errors](err)
	if !inSpec {
		return []lsp.Mark{{Level: lsp.Bad, Message: fmt.Sprint("not checked: ", err)}}
	}
	for _, problem := range problems {
		marks = append(marks, lsp.Mark{At: problem.At, Level: lsp.Bad, Message: "not checked: " + problem.Message})
	}
	return marks
}
