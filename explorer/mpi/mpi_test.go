//go:build mpi

package mpi

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

// The test starts itself again as three ranks, on this machine only.
func TestMPIMessagesLongerThanOneCallArriveWhole(t *testing.T) {
	if ranks, _ := launched(); ranks == 1 {
		command := exec.CommandContext(t.Context(), "mpirun", "-n", "3", "-H", "localhost:3", "--oversubscribe",
			"--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo",
			os.Args[0], "-test.run", t.Name())
		command.Env = append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
		if output, err := command.CombinedOutput(); err != nil || bytes.Count(output, []byte("PASS")) != 3 {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	message := func(from, to, round int) (m []byte) {
		for i := range from * (to + 1) * round * 60 {
			m = append(m, byte(i*7+from*3+to))
		}
		return m
	}
	err := Run(func(w World) {
		w.(*world).piece = 10
		if ranks, cores := w.Machine(); ranks != 3 || cores < 1 {
			t.Errorf("%d ranks on %d cores", ranks, cores)
		}
		for _, round := range []int{0, 3, 1} {
			out := [][]byte{message(w.Rank(), 0, round), message(w.Rank(), 1, round), message(w.Rank(), 2, round)}
			in, err := w.Exchange(out)
			for from := range w.Size() {
				if err != nil || !bytes.Equal(in[from], message(from, w.Rank(), round)) {
					t.Errorf("from rank %d to %d: %v, %v", from, w.Rank(), in, err)
				}
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
