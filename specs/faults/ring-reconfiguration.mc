// Repair of a logical ring: a site that finds its successor down tells everyone, and a
// site that restarts says hello.
//
// This is one precise reading of a scheme that textbooks give in words. News can overtake
// older news, so it carries an incarnation number: even for up, odd for down, and the
// higher one wins. Failures are detected accurately, as by handshake-detector.
param N = 3
param Crashes = 2
param bug: enum {
    None,
    LatestWins, // no incarnation numbers: a site believes what it heard last
    NoReply     // a hello goes unanswered
} = None
require N >= 2

network unordered
faults recover=Crashes

message Status(site: Site, incarnation: int)
message Hello(incarnation: int)

// The first member of `up` after p, going round. That is p itself if there is no other.
def first_after(p: Site, up: set[Site]): Site = (p + min(k in 1..N where (p + k) % N in up: k)) % N

process Site[N] {
    durable var view: [Site]int = [0 for q in Site]

    def successor = first_after(self, {q in Site: view[q] % 2 == 0})

    proc learn(q: Site, incarnation: int) {
        if incarnation > view[q] || bug == LatestWins { view[q] = incarnation }
    }

    action detect when faulty(successor) {
        let gone = successor
        view[gone] += 1
        send Status(gone, view[gone]) to neighbors(self) - {gone}
    }

    on recover {
        view[self] += 2
        send Hello(view[self]) to neighbors(self)
    }

    on Status(q, incarnation) { learn(q, incarnation) }

    // The reply makes up for any hello that q missed while it was down.
    on Hello(incarnation) from q {
        learn(q, incarnation)
        if bug != NoReply { send Status(self, view[self]) to q }
    }
}

def live = {p in Site: !faulty(p)}
def quiet = len(network) == 0 && forall p in live: !faulty(p.successor)
def whole = forall p in live: p.successor == first_after(p, live)

invariant ring_when_quiet: quiet -> whole
final repaired: whole
temporal ends: terminates
reachable cut_out when Crashes > 0: quiet && len(live) == N - 1
reachable rejoined when Crashes > 0: exists p, q in live: p != q && p.view[q] == 2

// A detection takes N - 2 messages, and a restart 2 * (N - 1). When crashes overlap, a
// site can be found down more than once, and old news can reach it after its restart.
const Overlaps = if N != 3 || Crashes <= 1 then 0 else if Crashes == 2 then 1 else 3
cost messages when Crashes <= 1 || N == 2 || (N == 3 && Crashes <= 3):
    max(sent) == Crashes * (3 * N - 4) + Overlaps

test "one crash" { N = 3..4; Crashes = 1 }
test "two crashes" { N = 2..3 }
test "links that keep order" { Crashes = 2..3; network fifo }
test "a stale report shuts a live site out" { network fifo; bug = LatestWins; fails ring_when_quiet }
test "a site that was down misses a hello" { N = 2; network fifo; bug = NoReply; fails ring_when_quiet }
test "one crash shows neither mistake" { Crashes = 1; bug = LatestWins, NoReply; holds ring_when_quiet }
