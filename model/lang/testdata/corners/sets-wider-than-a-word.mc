var s: set[0..199] = {}
var n: 0..4 = 0
action a(i in {0, 63, 64, 199}) when n < 3 { n += 1; s += i..min(199, i + 2) }
action b when n < 4 { n += 1; s = s - (1..64) }
action c when n < 4 { n += 1; s = {x + 1 for x in s} & (0..100) }
invariant i: sum(x in s: x) < 600 && s != 63..65
