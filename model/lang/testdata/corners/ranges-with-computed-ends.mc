var a: int = -2
var b: int = 1
action x when a < 70 { a += 35; b += 40 }
invariant i: len(a..b) == b - a + 1 && (a..b) - (a + 1..b) == {a} && !(b + 1 in a..b) && (a..b) != (b..a)
