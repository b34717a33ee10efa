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
	if (code == MPI_SUCCESS)
		code = MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
	if (code == MPI_SUCCESS) code = MPI_Comm_size(machine, neighbours);
	return code;
}

static int swap_headers(void *out, void *in, int size) {
	return MPI_Alltoall(out, size, MPI_BYTE, in, size, MPI_BYTE, MPI_COMM_WORLD);
}

// A direction with nothing left to pass is skipped.
static int swap_pieces(void *out, int out_count, int to, void *in, int in_count, int from) {
	return MPI_Sendrecv(out, out_count, MPI_BYTE, out_count ? to : MPI_PROC_NULL, 0,
		in, in_count, MPI_BYTE, in_count ? from : MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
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
	work(&world{rank: int(rank), neighbours: int(neighbours), in: make([][]byte, size), piece: 1 << 30})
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
	piece            int // the most bytes to pass in one call: MPI's counts have 32 bits
	in               [][]byte
}

func (w *world) Rank() int { return w.rank }
func (w *world) Size() int { return len(w.in) }

func (w *world) Machine() (ranks, cores int) {
	return w.neighbours, int(C.sysconf(C._SC_NPROCESSORS_ONLN))
}

// A header has a message's length and its first bytes. Most messages are short, and fit in it whole.
type header struct {
	length int64
	head   [headBytes]byte
}

const headBytes = 248

// Exchange passes the headers all at once, and then the rest between one pair after
// another. That is how MPI_Alltoallv passes long messages, but needs no copy of
// them in one buffer, whose offsets would have to fit in 32 bits.
func (w *world) Exchange(out [][]byte) ([][]byte, error) {
	var onMain C.int
	C.MPI_Is_thread_main(&onMain)
	if onMain == 0 {
		return nil, errors.New("MPI was called from another goroutine than the one that started it")
	}
	size := w.Size()
	sent, received := make([]header, size), make([]header, size)
	for rank, message := range out {
		sent[rank].length = int64(len(message))
		copy(sent[rank].head[:], message)
	}
	code := C.swap_headers(unsafe.Pointer(&sent[0]), unsafe.Pointer(&received[0]), C.int(unsafe.Sizeof(header{})))
	if err := failure(code); err != nil {
		return nil, err
	}
	for step := 1; step < size; step++ {
		to, from := (w.rank+step)%size, (w.rank+size-step)%size
		length := int(received[from].length)
		w.in[from] = slices.Grow(w.in[from][:0], length)[:length]
		copy(w.in[from], received[from].head[:])
		for done := headBytes; done < max(length, len(out[to])); done += w.piece {
			send, sendBytes := w.pieceAt(out[to], done)
			receive, receiveBytes := w.pieceAt(w.in[from], done)
			code := C.swap_pieces(send, sendBytes, C.int(to), receive, receiveBytes, C.int(from))
			if err := failure(code); err != nil {
				return nil, err
			}
		}
	}
	in := slices.Clone(w.in)
	in[w.rank] = out[w.rank]
	return in, nil
}

func (w *world) pieceAt(message []byte, offset int) (unsafe.Pointer, C.int) {
	if offset >= len(message) {
		return nil, 0
	}
	return unsafe.Pointer(&message[offset]), C.int(min(w.piece, len(message)-offset))
}
