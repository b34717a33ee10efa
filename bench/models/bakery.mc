// Lamport's bakery in shared memory, one read or write a step. A thread that
// would draw a ticket past MaxTicket leaves and tries again.
param N = 4
param MaxTicket = 7

process Thread[N] {
    var at: enum { Outside, Choosing, Waiting, Comparing, Inside } = Outside
    var ticket: int = 0
    var highest: int = 0
    var other: 0..N = 0

    def ahead_of(q: Thread) = q.ticket == 0 || ticket < q.ticket || (ticket == q.ticket && self <= q)

    optional action start when at == Outside { at = Choosing }
    action read when at == Choosing && other < N {
        highest = max(highest, Thread[other].ticket)
        other += 1
    }
    action draw when at == Choosing && other == N {
        if highest < MaxTicket { ticket = highest + 1; at = Waiting } else { at = Outside }
        highest = 0
        other = 0
    }
    action await when at == Waiting && other < N && Thread[other].at != Choosing { at = Comparing }
    action pass when at == Comparing && ahead_of(other) { other += 1; at = Waiting }
    action enter when at == Waiting && other == N { other = 0; at = Inside }
    action leave when at == Inside { ticket = 0; at = Outside }
}

invariant exclusion: count(t in Thread: t.at == Inside) <= 1
