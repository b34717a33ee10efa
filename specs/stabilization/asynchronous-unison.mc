// Asynchronous unison with bounded clocks: neighbours come to differ by at most one tick,
// and then tick for ever.
//
// A clock counts modulo K. One that finds a neighbour out of step falls back to -Tail, and
// climbs to 0 together with those around it. On a ring, a tail of N - 2 keeps such a reset
// from chasing itself round, and more than N values keep the clocks from all waiting.
param N = 4
param K = N + 1
param Tail = N - 2
require N >= 3 && K >= 3 && Tail >= 1

daemon distributed
fairness none
reads neighbors

process Node[N] on biring {
    var clock: -Tail..K-1 = any

    def in_step = clock >= 0 && forall q in neighbors(self): q.clock >= 0 && (q.clock - clock) % K in {0, 1, K - 1}

    action tick when clock >= 0 && forall q in neighbors(self): q.clock in {clock, (clock + 1) % K} {
        clock = (clock + 1) % K
    }
    action climb when clock < 0 && forall q in neighbors(self): clock <= q.clock && q.clock <= 0 { clock += 1 }
    action reset when clock > 0 && !in_step { clock = -Tail }
}

def unison = forall p in Node: p.in_step

stabilizes converges: unison
temporal ticks when N <= 4: forall p in Node: always eventually taken(p.tick)

// These match a separate search of all configurations.
const Ring = forall p in Node: len(neighbors(p)) == 2
cost worst_steps when central && Ring && N <= 5 && K == N + 1 && Tail == N - 2:
    max(steps until unison) == [6, 15, 28][N - 3]

test "a ring" { N = 3 }
test "one at a time" { N = 3..5; daemon central }
test "a shorter tail lets a reset go round for ever" { N = 4; Tail = 1; daemon central; fails converges }
test "with N values all may wait" { N = 3; K = 3; fails ticks }
