// A choice, a parameter and a loop each see all of -1..1.
// want 4 states, 6 transitions, failing:
var x: (-1..1)? = none
action pick when x == none { choose i in -1..1; x = i }
action back(i in -1..1) when x == i {
    let turns = 0
    for j in -1..1 { turns += 1 }
    assert turns == 3
    x = none
}
