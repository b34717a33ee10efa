// want 21 states, 21 transitions, failing:
var a: -3..3 = any
var b: {-2, 2, 3} = any
action stay { }
invariant identity: a / b * b + a % b == a
invariant sign: if b > 0 then a % b in 0..b-1 else a % b in b+1..0
