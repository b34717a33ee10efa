// Two-phase commit over links.
param N = 3
import "commit.mc" as Spec(N = N)
deadlock allowed

message Ready
message Outcome(commit: bool)

process Coordinator {
    var ready = 0
    var decided = false

    on Ready { ready += 1 }
    action commit when !decided && ready == N { decided = true; send Outcome(true) to Manager }
    action abort when !decided { decided = true; send Outcome(false) to Manager }
}

process Manager[N] symmetric {
    var state: enum { Working, Prepared, Committed, Aborted } = Working

    action prepare when state == Working { state = Prepared; send Ready to Coordinator }
    action refuse when state == Working { state = Aborted }
    on Outcome(commit) { state = if commit then Committed else Aborted }
}

invariant plain:
    !((exists m in Manager: m.state == Committed) && (exists m in Manager: m.state == Aborted))
refines included: Spec with Party.state = [m.state for m in Manager]
