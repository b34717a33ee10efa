// A property that cannot be evaluated does not hold.
// want 1 states, 1 transitions, failing: error
var x: int = 0
action stay { }
invariant ratio: 1 / x >= 0
