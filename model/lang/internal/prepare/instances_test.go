package prepare_test

import (
	"errors"
	"testing"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/prepare"
	"github.com/mc/mc/model/system"
)

func TestASweepKeepsToItsMemory(t *testing.T) {
	read := func(string) ([]byte, error) { return []byte("param N = 1\nvar x = N\ninvariant i: x > 0\n"), nil }
	checked, err := check.Load("sweep.mc", read)
	if err != nil {
		t.Fatal(err)
	}
	setting, err := checked.Setting([]string{"N=1..20000"}, system.Assumptions{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = prepare.Instances(system.WithMemory(t.Context(), 1<<20), checked.Spec, setting)
	if _, ok := errors.AsType[*system.MemoryError](err); !ok {
		t.Errorf("in 1 MiB: got %v, want a MemoryError", err)
	}
	instances, err := prepare.Instances(system.WithMemory(t.Context(), 1<<30), checked.Spec, setting)
	if err != nil || len(instances) != 20000 {
		t.Errorf("in 1 GiB: got %d instances and %v", len(instances), err)
	}
}
