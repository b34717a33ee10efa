type U = 5..5
var q: seq[U] = []
var s: set[U] = {}
var o: U? = none
var a: [0..2]U = [5,5,5]
var n: seq[[0..1]U] = []
action a1 when len(q) < 70 { q += [5] }
action a2 when len(q) == 3 { s += {q[2]}; o = a[len(q) - 1]; n = [[5,5],[5,o]] }
action a3 when len(q) > 68 { q = q[2:60] }
