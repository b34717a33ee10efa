var a: [P]0..3 = [0 for i in P]
var c: 0..9 = 0
proc bump(q: P) { c = (c + 1) % 4; a[q] = c }
process P[3] symmetric {
    var d: bool = false
    action x when !d { d = true; for q in neighbors(self) { bump(q) } }
}
