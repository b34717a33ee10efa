var a: [P]0..3 = [0 for i in P]
def total() = sum(q in P: a[q])
process P[3] symmetric {
    var d: bool = false
    action x when !d { d = true; for q in neighbors(self) { a[q] = total() % 2 + 1 } }
}
