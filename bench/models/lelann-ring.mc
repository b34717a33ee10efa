// LeLann's election with fixed ids: every node starts, every id goes all the way
// round, and the least wins. N must be no multiple of 7.
param N = 20
require N % 7 != 0

message Token(id: Node)

process Node[N] on ring {
    var least: Node = own_id(self)
    var leader: bool = false

    init { send Token(own_id(self)) to next(self) }

    on Token(other) {
        if other == own_id(self) {
            leader = least == other
        } else {
            least = min(least, other)
            send Token(other) to next(self)
        }
    }
}

def own_id(p: Node) = (7 * p + 3) % N

invariant one_leader: count(p in Node: p.leader) <= 1
final elected: exists p in Node: p.leader
