package counterexamples

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/mc/mc/model"
)

// A long run repeats few moves. Sharing those makes a step cost little more than
// its changes, and what is not shared is counted against a limit.

// A Recorder collects the steps of a long run in little memory. When that is used up,
// its Run keeps only the beginning and the end.
type Recorder struct {
	Run
	room   int64 // in bytes
	why    string
	recent map[model.Mover][]model.Step
}

// recentSteps is how many different steps of one mover are kept for sharing.
const recentSteps = 16

// NewRecorder begins a run that will have about length steps, and may take so many
// bytes. Why is the reason to give for omitting steps.
func NewRecorder(first model.State, length int, bytes int64, why string) *Recorder {
	r := &Recorder{Run: Run{First: first}, room: -1, why: why, recent: map[model.Mover][]model.Step{}}
	if sizeOf[model.Step](length) <= bytes {
		r.room, r.Steps = bytes, make([]model.Step, 0, length+1)
	}
	return r
}

// Add appends a step.
func (r *Recorder) Add(step model.Step) {
	if r.room >= 0 {
		step = r.share(step)
	}
	r.Steps = append(r.Steps, step)
	if r.room < 0 && len(r.Steps) >= 2*EndSteps {
		r.Run = r.End(r.why)
		r.Steps = append(make([]model.Step, 0, 2*EndSteps), r.Steps...)
	}
}

// share returns the step with the moves and label of an equal one, if there was one of
// late, and counts the memory that it still takes.
func (r *Recorder) share(step model.Step) model.Step {
	r.room -= sizeOf[model.Step](1) + sizeOf[uint64](len(step.Target))
	mover := step.Moves[0].Mover
	recent := r.recent[mover]
	same := slices.IndexFunc(recent, func(other model.Step) bool {
		return reflect.DeepEqual(other.Moves, step.Moves) && reflect.DeepEqual(other.Label, step.Label)
	})
	if same >= 0 {
		step.Moves, step.Label = recent[same].Moves, recent[same].Label
		return step
	}
	r.recent[mover] = append(recent[max(0, len(recent)-recentSteps+1):], step)
	r.room -= 2 * movesSize(step.Moves) // a label spells out much the same as its moves
	return step
}

func sizeOf[T any](count int) int64 { return int64(count) * int64(unsafe.Sizeof(*new(T))) }

func partsSize(v model.Value) int64 {
	size := sizeOf[model.Value](len(v.Keys) + len(v.Items))
	for _, item := range v.Items {
		size += partsSize(item)
	}
	return size
}

func movesSize(moves []model.Move) int64 {
	size := sizeOf[model.Move](len(moves))
	for _, m := range moves {
		size += sizeOf[model.Choice](len(m.Args) + len(m.Choices))
		if m.Received != nil {
			size += sizeOf[model.Envelope](1) + partsSize(m.Received.Message)
		}
		for _, e := range m.Sent {
			size += sizeOf[model.Envelope](1) + partsSize(e.Message)
		}
	}
	return size
}

// changesSize is the memory of a step, without its moves.
func (s *Step) changesSize() int64 {
	size := sizeOf[Step](1) + sizeOf[model.Variable](len(s.Changed)) + sizeOf[Link](len(s.Mail))
	for _, v := range s.Changed {
		size += partsSize(v.Value)
	}
	for _, link := range s.Mail {
		size += partsSize(model.Value{Items: link.Messages})
	}
	return size
}
