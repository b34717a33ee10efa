type V = symmetric 2
process P {
    var v: V = any
    action flip { choose w in V where w != v; v = w }
}
process Q {
    var bad: bool = false
    action go { bad = true }
}
invariant i: !Q.bad
