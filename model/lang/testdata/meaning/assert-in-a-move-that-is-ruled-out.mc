// The move never happens, so the state is stuck, yet its assertion has failed. So has
// that of a start which is ruled out.
// want 1 states, 0 transitions, failing: deadlock in_init in_move
var x: 0..1 = any
init { assert in_init: x == 0; require x == 0 }
action take { assert in_move: x == 1; choose y in 1..x; x = y }
