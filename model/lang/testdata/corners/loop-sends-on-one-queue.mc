message M(p: P)
process S {
    var first: P? = none
    on M(p) { if first == none { first = p } }
}
process P[3] symmetric {
    var d: bool = false
    action x when forall q in P: !q.d { d = true; for q in P { send M(q) to S } }
}
reachable r: exists p in P: p.d && S.first == p
