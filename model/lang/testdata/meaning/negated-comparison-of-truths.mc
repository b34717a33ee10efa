// Simplifying the negation of such a comparison must come to an end.
// want 4 states, 4 transitions, failing:
var a: bool = any
var b: bool = any
action same when a == b { a = !a }
action other when !(a == b) { b = !b }
