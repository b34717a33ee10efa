// The small set is gathered over a collection too long to unroll.
// want 2 states, 2 transitions, failing:
var wide: set[{1, -2, 100}] = {1}
action swap {
    choose one in {1 for part in subsets(wide)}
    wide = if one in wide then {-2, 100} else {one}
}
