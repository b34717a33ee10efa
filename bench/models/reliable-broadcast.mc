// Eager reliable broadcast: whoever first hears the news tells everyone else,
// and may crash half way through.
param N = 5

faults crash=1

message News

process Node[N] {
    var delivered: bool = false

    proc deliver() { delivered = true; send News to neighbors(self) }

    action broadcast when self == 0 && !delivered { deliver() }
    on News { if !delivered { deliver() } }
}

def agreed() = forall p, q in Node: faulty(p) || faulty(q) || p.delivered == q.delivered

invariant agreement: agreed() || count(News in network) > 0
final settled: agreed()
