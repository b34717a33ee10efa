// Machine code must keep the direction of a comparison that has 0 on its left.
// want 49 states, 49 transitions, failing:
var a: -3..3 = any
var b: -3..3 = any
var agree: bool = true
action compare {
    if 0 < a & b { agree = (a & b) >= 1 } else { agree = (a & b) < 1 }
    if 0 <= a & b { require a >= 0 || b >= 0 } else { require a < 0 && b < 0 }
}
invariant same: agree
