process P[3] symmetric {
    var f: P = any
    var s: set[P] = {}
}
action x { for q in P { q.f.s += {q} } }
action y { for q in P { q.f = q.f.f } }
