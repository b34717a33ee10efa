// The others do not move on without a process whose move ends in an error.
// want 1 states, 0 transitions, failing: error
daemon synchronous
process Node[2] {
    var x: 0..1 = self
    action raise { x += 1 }
}
invariant in_step: Node[0].x != Node[1].x
