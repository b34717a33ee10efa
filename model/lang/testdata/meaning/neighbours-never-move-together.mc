// want 16 states, 40 transitions, failing:
// A state has a step for each non-empty independent set of those that are not done. Such a set of k nodes fits
// 2^(4-k) states, and a ring of four has 4 sets of one node and 2 of two: 4*8 + 2*4 = 40 transitions.
daemon locally_central
deadlock allowed
process Node[4] on ring {
    var done = false
    action finish when !done { done = true }
}
invariant apart: forall p in Node: p.done == old(p.done) || next(p).done == old(next(p).done)
