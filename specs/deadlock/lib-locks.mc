// Transactions that take exclusive locks, commit and begin again, for ever. Only the order
// of their timestamps matters, so each has a rank, with 0 for the oldest.
//
// The importing spec says in `victim(p, q)` who aborts when p wants a lock that q holds.
// If that is nobody, p waits.
param N = 3
param Locks = 2
param heir: enum { Oldest, Youngest } = Oldest // the waiter that gets a released lock
param bug: enum {
    None,
    NoRecheck,      // as commonly printed: ages are compared only at the request
    NoHandOver,     // a released lock lies free until a waiter tries again
    AlwaysWaits,    // plain locking
    FreshTimestamp, // a transaction that aborts becomes the youngest
    FixedPriority   // the ranks never change
} = None
require N >= 2 && Locks >= 1

type Lock = 0..Locks-1

var holder: [Lock]Transaction? = [none for r in Lock]
var wants: [Transaction]Lock? = [none for p in Transaction]
var rank: [Transaction]0..N-1 = [p for p in Transaction]
var status: [Transaction]enum { Running, Aborted, Committed } = [Running for p in Transaction]

def older(p: Transaction, q: Transaction) = rank[p] < rank[q]
def waiters(r: Lock) = {p in Transaction: wants[p] == r}
def waits_for(p: Transaction, q: Transaction) = wants[p] != none && holder[wants[p]] == q
def unclaimed = {r in Lock: holder[r] == none && waiters(r) != {}}
def first_in_line(r: Lock) = min({p in waiters(r): forall q in waiters(r) - {p}: older(p, q) == (heir == Oldest)})

proc grant(r: Lock, p: Transaction) { holder[r] = p; wants[p] = none }

proc finish(p: Transaction, new_timestamp: bool) {
    wants[p] = none
    for r in Lock where holder[r] == p { holder[r] = none }
    if new_timestamp {
        for q in Transaction where older(p, q) { rank[q] -= 1 }
        rank[p] = N - 1
    }
}

// Settles the conflict, if there is one, between p and the holder of r.
proc contend(p: Transaction, r: Lock) {
    if holder[r] != none && bug != AlwaysWaits {
        let loser = victim(p, holder[r])
        if loser != none {
            assert oldest_survives: rank[loser] != 0
            status[loser] = Aborted
            finish(loser, bug == FreshTimestamp)
        }
    }
    if holder[r] == none { grant(r, p) }
}

// Those who go on waiting face a new holder, and an abort among them frees more locks.
proc hand_over() {
    while unclaimed != {} && bug != NoHandOver {
        let r = min(unclaimed)
        grant(r, first_in_line(r))
        for p in waiters(r) where bug != NoRecheck { contend(p, r) }
    }
}

process Transaction[N] {
    action request when wants[self] == none {
        choose r in Lock where holder[r] != self
        status[self] = Running
        wants[self] = r
        contend(self, r)
        hand_over()
    }

    action commit when wants[self] == none && self in holder {
        status[self] = Committed
        finish(self, bug != FixedPriority)
        hand_over()
    }

    action retry when wants[self] in unclaimed { grant(wants[self], self) }
}

invariant no_cycle: forall p in Transaction: !reaches(p, p, (x, y) => waits_for(x, y))
temporal no_starvation: forall p in Transaction: always eventually status[p] == Committed
reachable waiting: exists p, q in Transaction: waits_for(p, q)
// This happens even with a single lock, where no deadlock could.
reachable restart: Aborted in status
