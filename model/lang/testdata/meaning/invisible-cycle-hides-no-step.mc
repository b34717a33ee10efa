// want 6 states, 9 transitions, failing: good
process Spinner { var n: 0..2 = 0; action spin { n = (n + 1) % 3 } }
process Other { var bad: bool = false; action spoil when !bad { bad = true } }
invariant good: !Other.bad
