// Wait-die deadlock prevention: an older transaction waits for a younger one, and a
// younger one aborts rather than wait.
//
// All waits run from old to young, so they form no cycle. A transaction restarts with its
// old timestamp, so in the end it is the oldest and cannot die (Rosenkrantz, Stearns and
// Lewis, 1978). Compare wound-wait.
import "lib-locks.mc"

def victim(p: Transaction, q: Transaction): Transaction? = if older(p, q) then none else p

invariant old_waits_for_young: forall p, q in Transaction: waits_for(p, q) -> older(p, q)

// A young transaction can die again and again while the holder takes its time.
cost requests: max(steps(request) until Committed in status) == unbounded

test "two transactions" { N = 2; Locks = 1..2 }
test "three transactions" { Locks = 2..3 }
test "four transactions" { N = 4 }
test "the youngest heir needs no second test" { heir = Youngest; bug = NoRecheck }
test "the oldest heir does" { bug = NoRecheck; fails no_cycle }
test "plain locking deadlocks" { N = 2; bug = AlwaysWaits; fails no_cycle }
test "a restart must keep its timestamp" { bug = FreshTimestamp; fails no_starvation }
test "others can overtake for ever" { N = 2; Locks = 1; bug = NoHandOver, FixedPriority; fails no_starvation }
