type In = struct { a: seq[int?]; b: [bool]set[0..2] }
var x: seq[In?] = [In(a: [none, 3], b: [{}, {1}]), none]
var n: 0..3 = 0
action a(i in 0..2, j in 0..2) when n < 3 { n += 1; x[i].a[j] = 100 * j - 7 }
action b(i in 0..1, f in bool) when n < 3 { n += 1; x[i].b[f] += {n} }
action c when n < 3 { n += 1; x[1] = x[0]; x[0].a += [n] }
