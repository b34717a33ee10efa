// Comparing by subtraction, or counting past the top, would go wrong here.
// want 2 states, 2 transitions, failing:
const Top = 9223372036854775807
const Bottom = -Top - 1
var x: int = Top
action flip { x = if x == Top then Bottom else Top }
invariant unordered_set: {Bottom, x, Top} == {Top, Bottom}
invariant ordered: Bottom <= x && x <= Top && min(x, 0) < max(x, 0)
invariant one_element: count(i in Top..Top: i >= x) == 1
invariant remainder: x % -1 == 0
