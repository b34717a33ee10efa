reads own
deadlock allowed
process P[2] symmetric {
    var unused = false
    var done = false
    action copy(q in P) when !done { done = true; unused = q.done }
}
