// A central lock whose coordinator answers "denied" while the lock is taken.
//
// The answer tells a client that the coordinator is alive. Descriptions leave open
// what comes next. If the request stays queued, this is central-mutex with one more
// message. If the client has to ask again, it can be denied for ever.
import "lib-clients.mc"

param N = 3
param denied: enum { Queued, AsksAgain } = Queued

const Retries = denied == AsksAgain

process Coordinator {
    var busy = false
    var queue: seq[Client] = []

    on Request from c {
        if busy {
            send Deny to c
            if denied == Queued { queue += [c] }
        } else {
            busy = true
            send Grant to c
        }
    }

    on Release {
        busy = queue != []
        if busy {
            send Grant to head(queue)
            queue = tail(queue)
        }
    }
}

// All requests but the first may be denied.
cost worst when Turns != none && !Retries: max(sent) == 4 * N * Turns - 1
cost worst_retrying when Turns != none && Retries: max(sent) == unbounded
cost best when Turns != none: min(sent) == 3 * N * Turns

test "queued, endless" { N = 2..3 }
test "queued, once each" { N = 2..4; Turns = 1 }
test "asking again is safe, but starves" { N = 2..3; denied = AsksAgain; fails no_starvation; holds exclusion }
test "asking again has no bound on its cost" { N = 2..3; denied = AsksAgain; Turns = 1 }
