// want 2 states, 2 transitions, failing:
daemon synchronous
process Node[2] on ring {
    var x: 0..1 = self
    action swap { x = next(self).x }
}
invariant differ: Node[0].x != Node[1].x
