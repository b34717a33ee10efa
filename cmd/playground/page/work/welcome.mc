// A node takes the lock once it has seen it free.
// This lock has a flaw: press Check to find it.
param N = 2
var locked: bool = false

process Node[N] {
    var state: enum { Idle, SawFree, Inside } = Idle

    action look when state == Idle && !locked {
        state = SawFree
    }
    action take when state == SawFree {
        locked = true
        state = Inside
    }
    action leave when state == Inside {
        locked = false
        state = Idle
    }
}

// At most one node is inside.
invariant exclusive: count(p in Node: p.state == Inside) <= 1
