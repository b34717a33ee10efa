// The clients of a central lock, and what they expect of its Coordinator.
// The importer says whether a client that is denied `Retries`.
param Turns: int? = none // each client asks exactly so often; none: as it likes, for ever
require N >= 2

message Request
message Grant
message Deny
message Release

process Client[N] symmetric {
    var state: enum { Idle, Waiting, Inside } = Idle
    var turns: int = 0

    proc ask() {
        state = Waiting
        send Request to Coordinator
    }

    optional action request when state == Idle && Turns == none { ask() }
    action take_turn when state == Idle && Turns != none && turns < Turns { turns += 1; ask() }

    on Grant { state = Inside }
    on Deny { if Retries { ask() } }

    action leave when state == Inside {
        state = Idle
        send Release to Coordinator
    }
}

invariant exclusion: count(c in Client: c.state == Inside) <= 1
reachable contention: count(c in Client: c.state == Waiting) == N - 1 && exists c in Client: c.state == Inside
final quiet: forall c in Client: c.state == Idle || faulty(c)
temporal no_starvation: forall c in Client: c.state == Waiting leadsto (c.state == Inside || faulty(c))
