//go:build mpi

package mpi

/*
#cgo pkg-config: ompi-c
#include <mpi.h>
#include <unistd.h>

// The handles are macros, which cgo cannot use.
static int start(int *rank, int *size, int *neighbours) {
	MPI_Comm machine;
	int provided, code = MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
	if (code == MPI_SUCCESS) code = MPI_Comm_rank(MPI_COMM_WORLD, rank);
	if (code == MPI_SUCCESS) code = MPI_Comm_size(MPI_COMM_WORLD, size);
	if (code == MPI_SUCCESS) code = MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
	if (code == MPI_SUCCESS) code = MPI_Comm_size(machine, neighbours);
	return code;
}

static int swap_notices(void *out, void *in, int size) {
	return MPI_Alltoall(out, size, MPI_BYTE, in, size, MPI_BYTE, MPI_COMM_WORLD);
}

static int swap_bytes(void *out, int *out_counts, int *out_starts, void *in, int *in_counts, int *in_starts) {
	return MPI_Alltoallv(out, out_counts, out_starts, MPI_BYTE, in, in_counts, in_starts, MPI_BYTE, MPI_COMM_WORLD);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"unsafe"
)

const yieldWhenIdle = "OMPI_MCA_mpi_yield_when_idle"

// Run calls work with the world of ranks, or with nil if this process is alone.
// It may be called once, and the world used only by the goroutine that runs work.
func Run(work func(World)) error {
	ranks, _ := launched()
	if ranks <= 1 {
		work(nil)
		return nil
	}
	// A rank that spins while it waits would starve one that shares its core.
	if _, set := os.LookupEnv(yieldWhenIdle); !set {
		_ = os.Setenv(yieldWhenIdle, "1")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var rank, size, neighbours C.int
	if err := failure(C.start(&rank, &size, &neighbours)); err != nil {
		return err
	}
	if int(size) != ranks {
		return fmt.Errorf("%d ranks were started, but MPI connects only %d; with srun, add --mpi=pmix", ranks, size)
	}
	work(&world{rank: int(rank), neighbours: int(neighbours), in: make([][]byte, size), piece: (1 << 30) / int(size)})
	return failure(C.MPI_Finalize())
}

func failure(code C.int) error {
	if code != C.MPI_SUCCESS {
		return fmt.Errorf("MPI failed with code %d", code)
	}
	return nil
}

type world struct {
	rank, neighbours int
	// piece is the most bytes that go to one rank in one call: MPI's counts and
	// offsets have 32 bits.
	piece             int
	sending, arriving []byte
	in                [][]byte
}

func (w *world) Rank() int { return w.rank }
func (w *world) Size() int { return len(w.in) }

func (w *world) Machine() (ranks, cores int) {
	return w.neighbours, int(C.sysconf(C._SC_NPROCESSORS_ONLN))
}

// A notice opens a message. Most messages are votes, which fit in it whole.
type notice struct {
	length, longest int64 // of this message, and of all from its sender
	head            [240]byte
}

func (w *world) Exchange(out [][]byte) ([][]byte, error) {
	var onMain C.int
	if C.MPI_Is_thread_main(&onMain); onMain == 0 {
		return nil, errors.New("MPI was called from another goroutine than the one that started it")
	}
	size := w.Size()
	sent, due := make([]notice, size), make([]notice, size)
	longest := len(slices.MaxFunc(out, func(a, b []byte) int { return len(a) - len(b) }))
	for rank, message := range out {
		sent[rank] = notice{length: int64(len(message)), longest: int64(longest)}
		copy(sent[rank].head[:], message)
	}
	if err := failure(C.swap_notices(unsafe.Pointer(&sent[0]), unsafe.Pointer(&due[0]), C.int(unsafe.Sizeof(notice{})))); err != nil {
		return nil, err
	}
	for rank, n := range due {
		longest, w.in[rank] = max(longest, int(n.longest)), append(w.in[rank][:0], n.head[:min(int(n.length), len(n.head))]...)
	}
	outCounts, outStarts := make([]C.int, size), make([]C.int, size)
	inCounts, inStarts := make([]C.int, size), make([]C.int, size)
	for done := len(notice{}.head); done < longest; done += w.piece {
		w.sending = w.sending[:0]
		arriving := 0
		for rank, message := range out {
			piece := message[min(done, len(message)):min(done+w.piece, len(message))]
			outStarts[rank], outCounts[rank] = C.int(len(w.sending)), C.int(len(piece))
			w.sending = append(w.sending, piece...)
			inStarts[rank], inCounts[rank] = C.int(arriving), C.int(min(max(int(due[rank].length)-done, 0), w.piece))
			arriving += int(inCounts[rank])
		}
		// One more byte each, so that neither is empty.
		w.sending, w.arriving = append(w.sending, 0), slices.Grow(w.arriving[:0], arriving+1)[:arriving+1]
		if err := failure(C.swap_bytes(unsafe.Pointer(&w.sending[0]), &outCounts[0], &outStarts[0],
			unsafe.Pointer(&w.arriving[0]), &inCounts[0], &inStarts[0])); err != nil {
			return nil, err
		}
		for rank := range w.in {
			w.in[rank] = append(w.in[rank], w.arriving[inStarts[rank]:][:inCounts[rank]]...)
		}
	}
	return slices.Clone(w.in), nil
}
