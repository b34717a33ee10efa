// Wound-wait deadlock prevention: an older transaction aborts a younger one that is in its
// way, and a younger one waits.
//
// All waits run from young to old, so they form no cycle. A transaction restarts with its
// old timestamp, so in the end it is the oldest and nobody can wound it (Rosenkrantz,
// Stearns and Lewis, 1978). Compare wait-die.
import "lib-locks.mc"

def victim(p: Transaction, q: Transaction): Transaction? = if older(p, q) then q else none

invariant young_waits_for_old: forall p, q in Transaction: waits_for(p, q) -> older(q, p)

// A wounded transaction waits when it meets its elder again, so restarts cannot go on for ever.
cost requests: max(steps(request) until Committed in status) < unbounded

test "two transactions" { N = 2; Locks = 1..2 }
test "three transactions" { Locks = 2..3 }
test "four transactions" { N = 4 }
test "the oldest heir needs no second test" { bug = NoRecheck }
test "the youngest heir does" { heir = Youngest; bug = NoRecheck; fails no_cycle }
test "deadlocks of two" { N = 2; bug = AlwaysWaits, NoHandOver; fails no_cycle }
test "a restart must keep its timestamp" { bug = FreshTimestamp; fails no_starvation }
