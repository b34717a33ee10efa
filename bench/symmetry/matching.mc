// Hsu and Huang's self-stabilizing maximal matching, on a complete graph.
param N = 8

process Node[N] symmetric {
    var partner: Node? = any

    action accept(q in neighbors(self)) when partner == none && q.partner == self { partner = q }
    action propose(q in neighbors(self))
        when partner == none && q.partner == none && (forall r in Node: r.partner != self) { partner = q }
    action withdraw
        when exists q in Node: partner == q && (q == self || q.partner != none && q.partner != self) { partner = none }
}

def matched(p: Node) = exists q in neighbors(p): p.partner == q && q.partner == p
def maximal = count(p in Node: !matched(p)) <= 1 && (forall p in Node: matched(p) || p.partner == none)

stabilizes settles: maximal
cost most: max(moves until maximal)
cost usual: mean(moves until maximal)
