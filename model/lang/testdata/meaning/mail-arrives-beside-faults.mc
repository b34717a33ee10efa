// With several movers, mail for a process that could be down, but is not, arrives.
// want 3 states, 1 transitions, failing: deadlock silent unread
daemon distributed
faults dead=1
message Ping
process Node {
    var told: bool = false
    action tell when !told { told = true; send Ping to Node }
}
invariant silent: count(Ping in network) == 0
