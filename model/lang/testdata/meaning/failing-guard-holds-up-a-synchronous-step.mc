// The others do not move on without a process whose guard ends in an error.
// want 1 states, 0 transitions, failing: error
daemon synchronous
process Node[2] {
    var x: 0..1 = 0
    action raise when 1 / (1 - self) > x { x = 1 }
}
invariant in_step: Node[0].x == Node[1].x
