// What a transaction commit may do.
param N = 3
deadlock allowed

process Party[N] symmetric {
    var state: enum { Working, Prepared, Committed, Aborted } = Working

    action prepare when state == Working { state = Prepared }
    action commit when state == Prepared && forall p in Party: p.state in {Prepared, Committed} { state = Committed }
    action abort when state in {Working, Prepared} && forall p in Party: p.state != Committed { state = Aborted }
}
