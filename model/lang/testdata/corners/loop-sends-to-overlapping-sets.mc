message M(first: bool)
process S {
    var done: bool = false
    action tell when !done {
        choose a, b in subsets(P) where len(a) == 2 && len(b) == 2 && a != b
        for group in {a, b} { send M(group == a) to group }
        done = true
    }
}
process P[3] symmetric {
    var log: seq[bool] = []
    on M(first) { log += [first] }
}
reachable one_order: exists p in P: p.log == [true, false]
reachable other_order: exists p in P: p.log == [false, true]
