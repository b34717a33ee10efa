// Each may move alone, but together they assign one location.
// want 1 states, 2 transitions, failing: error
daemon distributed
var x: bool = false
process Node[2] { action clear { x = false } }
