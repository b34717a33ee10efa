param N = 3
param hasty = false
import "commit.mc" as Commit(N = N)
message Ready
message Outcome(commit: bool)

process Coordinator {
    var ready = 0
    var decided = false
    on Ready { ready += 1 }
    action commit when !decided && ready >= (if hasty then N - 1 else N) { decided = true; send Outcome(true) to Manager }
    action abort when !decided { decided = true; send Outcome(false) to Manager }
}
process Manager[N] {
    var state: enum { Working, Prepared, Committed, Aborted } = Working
    action prepare when state == Working { state = Prepared; send Ready to Coordinator }
    on Outcome(commit) { state = if commit then Committed else Aborted }
}

refines atomic: Commit with state = [Manager[m].state for m in 0..N-1]
