package naive

// An ending says how a branch stopped. Evaluation leaves early by panicking with
// one, which attempt catches.
type ending string

const (
	finished ending = ""
	dropped  ending = "dropped"
	erred    ending = Error
	tooLarge ending = Limit
)

// must ends the branch in a run-time error unless ok.
func must(ok bool) {
	if !ok {
		panic(erred)
	}
}

// require drops the branch unless ok.
func require(ok bool) {
	if !ok {
		panic(dropped)
	}
}

func attempt(run func()) (end ending) {
	defer func() {
		if reason := recover(); reason != nil {
			early, ours := reason.(ending)
			if !ours {
				panic(reason)
			}
			end = early
		}
	}()
	run()
	return finished
}

// A tape holds the choices of one branch. Every branch runs from the beginning,
// and the tape then advances like an odometer.
type tape struct {
	forks []fork
	at    int
}

type fork struct{ taken, of int }

func eachBranch(run func(*tape)) {
	t := new(tape)
	for range maxEdges {
		t.at = 0
		run(t)
		last := len(t.forks) - 1
		for last >= 0 && t.forks[last].taken == t.forks[last].of-1 {
			last--
		}
		if last < 0 {
			return
		}
		t.forks = t.forks[:last+1]
		t.forks[last].taken++
	}
	panic(ErrTooLarge)
}

// pick returns a different option on each branch, and drops the branch if there is none.
func pick[T any](t *tape, options []T) T {
	require(len(options) > 0)
	if t.at == len(t.forks) {
		t.forks = append(t.forks, fork{of: len(options)})
	}
	t.at++
	return options[t.forks[t.at-1].taken]
}
