// Mutual exclusion through a coordinator, which grants the lock in order of request.
//
// It is the cheapest scheme, at three messages an entry. But a client that gets no
// reply cannot tell a busy lock from a crashed coordinator.
import "lib-clients.mc"

param N = 3
param bug: enum {
    None,
    TestsQueue, // as commonly printed: it grants whenever the queue is empty
    NewestFirst // the queue is a stack
} = None

const Retries = false

process Coordinator {
    var busy = false
    var queue: seq[Client] = []

    on Request from c {
        if (if bug == TestsQueue then queue == [] else !busy) {
            busy = true
            send Grant to c
        } else {
            queue = if bug == NewestFirst then [c] + queue else queue + [c]
        }
    }

    on Release {
        if queue == [] {
            busy = false
        } else {
            send Grant to head(queue)
            queue = tail(queue)
        }
    }
}

cost worst when Turns != none: max(sent) == 3 * N * Turns
cost best when Turns != none: min(sent) == 3 * N * Turns

test "endless" { N = 2..4 }
test "once each" { N = 2..4; Turns = 1 }
test "order does not matter" { N = 3; network unordered }
test "a lost message blocks it" { N = 2; network lossy; fails no_starvation; holds exclusion }
test "so does a crashed coordinator" { N = 2; faults crash=1 of Coordinator; fails no_starvation }
test "so does a crashed holder" { N = 2; faults crash=1 of Client; fails no_starvation }
test "an empty queue is not a free lock" { N = 2; bug = TestsQueue; fails exclusion }
test "newest first starves a client" { N = 3; bug = NewestFirst; fails no_starvation }
