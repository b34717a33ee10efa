process P[3] on line {
    var partner: neighbors(self)? = none
    var asked: [neighbors(self)]0..1 = [0 for q in neighbors(self)]
}
var i: P = any
action a(j in P) { P[i].partner = j }
action b(j in P) { P[i].asked[j] = 1 }
