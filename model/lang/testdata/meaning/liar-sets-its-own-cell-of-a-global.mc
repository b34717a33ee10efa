// One state without a liar. With either, both values of its flag before and after the
// other follows. Nobody is steered by followers, so that is left alone.
// want 9 states, 10 transitions, failing: deadlock
faults byzantine=1
var flag: [P]bool = [false, false]
var followers: set[P] = {}
process P[2] {
    action follow when flag[1 - self] && !flag[self] { flag[self] = true; followers += {self} }
}
invariant honest: forall p in P: !faulty(p) -> flag[p] == (p in followers)
