// want 3 states, 2 transitions, failing:
var n: int = 0
action count_up { n += 1 }
bound few: n <= 2
invariant unjudged: n <= 2
