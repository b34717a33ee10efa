// Two-phase commit with messages that stay readable once sent. Most of its steps change the mapping.
param N = 3
import "commit.mc" as Spec(N = N)

var decision: enum { Open, Commit, Abort } = Open
var heard: set[Manager] = {}

process Manager[N] symmetric {
    var state: enum { Working, Prepared, Committed, Aborted } = Working
    var voted: bool = false

    action prepare when state == Working { state = Prepared; voted = true }
    action refuse when state == Working { state = Aborted }
    action commit when decision == Commit { state = Committed }
    action abort when decision == Abort { state = Aborted }
}

action hear(m in Manager) when decision == Open && m.voted { heard += {m} }
action decide_commit when decision == Open && len(heard) == N { decision = Commit }
action decide_abort when decision == Open { decision = Abort }

invariant plain:
    !((exists m in Manager: m.state == Committed) && (exists m in Manager: m.state == Aborted))
refines included: Spec with Party.state = [m.state for m in Manager]
