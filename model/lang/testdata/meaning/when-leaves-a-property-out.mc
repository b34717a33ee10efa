// A property whose condition is false is not even evaluated.
// want 2 states, 2 transitions, failing: kept
param N = 2
var x: 0..1 = 0
action flip { x = 1 - x }
invariant kept when N == 2: x == 0
invariant dropped when N > 2: x == 0
invariant unevaluated when N > 2: x / (N - 2) == 0
reachable unsought when N > 2: x == 2
