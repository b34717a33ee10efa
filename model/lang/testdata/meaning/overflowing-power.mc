// A value past 64 bits never wraps around.
// want 1 states, 0 transitions, failing: limit
const Top = 9223372036854775807
var x: int = 63
action grow { x = pow(2, x) }
