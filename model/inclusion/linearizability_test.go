package inclusion_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// apply is a register that a value of 0 reads, a positive one writes, and a negative one swaps.
func apply(state, argument int) (after, result int) {
	switch {
	case argument > 0:
		return argument, 0
	case argument < 0:
		return -argument, state
	}
	return state, state
}

type event struct {
	client, value int
	responds      bool
}

const clients = 4

// randomHistory runs the register, and falsifies a result now and then. Some calls stay open.
func randomHistory(random *rand.Rand) (history []event) {
	const idle, invoked, done = 0, 1, 2
	var phase, value [clients]int
	for state, length := 0, 6+random.IntN(24); len(history) < length; {
		c := random.IntN(clients)
		switch phase[c] {
		case idle:
			value[c] = random.IntN(7) - 3
			history = append(history, event{c, value[c], false})
		case invoked:
			state, value[c] = apply(state, value[c])
		case done:
			if random.IntN(6) == 0 {
				value[c] = random.IntN(4)
			}
			history = append(history, event{c, value[c], true})
		}
		phase[c] = (phase[c] + 1) % 3
	}
	return history
}

// porcupineAllows judges a history in which event i happens at times[i]. An open call ends last, with any result.
func porcupineAllows(history []event, times []int) bool {
	var operations []porcupine.Operation
	var open [clients]int
	for i, e := range history {
		if e.responds {
			operations[open[e.client]].Output, operations[open[e.client]].Return = e.value, int64(times[i])
			continue
		}
		open[e.client] = len(operations)
		operations = append(operations, porcupine.Operation{Input: e.value, Call: int64(times[i]), Return: 1 << 20})
	}
	return porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return 0 },
		Step: func(state, input, output any) (bool, any) {
			after, result := apply(state.(int), input.(int))
			return output == nil || output == result, after
		},
	}, operations)
}

// playing returns the model whose one run has event i in step times[i].
func playing(t *testing.T, history []event, times []int) system.System {
	type register struct{ value int }
	object := model.NewObject("Register", register{})
	access := model.NewOperation(object, "access", func(r *register, argument int, _ *model.Turn) (result int) {
		r.value, result = apply(r.value, argument)
		return result
	})
	type clock struct{ now int }
	m := model.New[clock]("history")
	m.Daemon(model.Synchronous)
	running := func(s *clock) bool { return s.now < times[len(times)-1] }
	m.Action("tick", running, func(s *clock, _ *model.Turn) { s.now++ })
	for c, client := range m.Processes("Client", clients) {
		client.Action("play", running, func(s *clock, turn *model.Turn) {
			// A mover may be run again on the changes of the others, so this must not change the state.
			for i, e := range history {
				switch {
				case e.client != c || times[i] != s.now+1:
				case e.responds:
					access.Respond(turn, e.value)
				default:
					access.Invoke(turn, e.value)
				}
			}
		})
	}
	m.AllowDeadlock()
	model.Linearizable(m, "atomic", object)
	return must(m.System(t.Context()))(t)
}

// someOrderAllows tries every interleaving of the events of each step, from event i on.
func someOrderAllows(history []event, times []int, i int) bool {
	if i == len(history) {
		order := make([]int, len(history))
		for j := range order {
			order[j] = j
		}
		return porcupineAllows(history, order)
	}
	for j := i; j < len(history) && times[j] == times[i]; j++ {
		if slices.ContainsFunc(history[i:j], func(e event) bool { return e.client == history[j].client }) {
			continue
		}
		if someOrderAllows(slices.Concat(history[:i], history[j:j+1], history[i:j], history[j+1:]), times, i+1) {
			return true
		}
	}
	return false
}

func TestLinearizabilityAgreesWithPorcupine(t *testing.T) {
	verdicts := map[properties.Verdict]int{}
	for seed := range uint64(2 * *seeds) {
		random := rand.New(rand.NewPCG(seed, 2))
		history := randomHistory(random)
		// In every other history, some events share a step.
		first, together := random.IntN(len(history)), int(seed%2)*random.IntN(7)
		times, want := make([]int, len(history)), -1
		for i := range times {
			times[i] = 1 + i - min(max(i-first, 0), together)
		}
		for end := len(history); end > 0; end-- {
			endsStep := end == len(history) || times[end] != times[end-1]
			if endsStep && someOrderAllows(history[:end], times, 0) {
				break
			}
			want = times[end-1]
		}
		sys := playing(t, history, times)
		result := must(properties.Check(t.Context(), sys, properties.Options{Workers: 1}))(t).Result("atomic")
		verdicts[result.Verdict]++
		if want < 0 {
			if result.Verdict != properties.Holds {
				t.Fatalf("seed %d: %+v, but porcupine allows %v", seed, result, history)
			}
			continue
		}
		if result.Verdict != properties.Violated || len(result.Trace.Steps) != want {
			t.Fatalf("seed %d: %+v, but porcupine refuses step %d of %v", seed, result, want, history)
		}
		checkOrder(t, result.Trace.History)
		if seed%8 == 0 {
			checkReplay(t, sys, result.Trace)
		}
	}
	if verdicts[properties.Holds] < *seeds/4 || verdicts[properties.Violated] < *seeds/4 {
		t.Errorf("the histories are too much alike: %v", verdicts)
	}
}

// checkOrder checks that the order in a counterexample keeps the results and real time.
func checkOrder(t *testing.T, h *system.History) {
	t.Helper()
	state, latest := 0, 0
	for _, effect := range h.Order {
		o, result := h.Operations[effect.Operation], 0
		state, result = apply(state, int(o.Args[0].Int))
		latest = max(latest, o.Invoked)
		if o.Responded != system.StillOpen && (int64(result) != o.Result.Int || o.Responded < latest) {
			t.Fatalf("operation %d is out of place in %+v", effect.Operation, h)
		}
	}
}

func TestCallsMustTakeTurns(t *testing.T) {
	for _, history := range [][]event{{{0, 1, false}, {0, 2, false}}, {{0, 1, false}, {1, 0, true}}} {
		report := must(properties.Check(t.Context(), playing(t, history, []int{1, 2}), properties.Options{}))(t)
		erred := report.Result(properties.ErrorProperty) != nil
		if !erred || report.Result("atomic").Verdict != properties.Inconclusive {
			t.Errorf("%v gives %+v, want a run-time error", history, report.Results)
		}
	}
}
