// Chain replication is linearizable through crashes, since only the tail answers clients.
//
// A write enters at the head of a chain of servers, and is passed down it. The tail acknowledges
// writes and serves reads, so a client sees only what every server has. A master takes a failed
// server out of the chain, and its predecessor then sends on what the new successor lacks (van
// Renesse and Schneider, "Chain Replication for Supporting High Throughput and Availability", 2004).
//
// The master is the top-level action. It never fails or suspects a live server, and all learn of its
// changes at once. Each writer writes once. Clients do not retry, so a call to a failed server stays open.
import "lib-register.mc"

param N = 3 // servers
param Writers = 2
param Reads = 2
param bug: enum {
    None,
    ReadsAtHead,   // the head serves the reads
    ReadsAnywhere, // any server does, to spread the load
    HeadAcks,      // the head acknowledges a write as soon as it has it
    NoResend       // a server with a new successor carries on where it was
} = None
require N >= 1 && Writers >= 1 && Reads >= 1

faults crash=1 of Server
deadlock allowed

type Value = 0..Writers

message Write(value: Value)
message Update(value: Value)
message Written
message Read
message Result(value: Value)

var chain: seq[Server] = [s for s in Server]

def first = head(chain)
def last = chain[len(chain) - 1]
def after(s: Server): Server? {
    for i in 1..len(chain)-1 {
        if chain[i - 1] == s { return chain[i] }
    }
    return none
}

action remove(failed in Server) when faulty(failed) && failed in chain && len(chain) > 1 {
    for s in Server where after(s) == failed {
        let successor = after(failed)
        if successor == none { s.passed = 0 } else if bug != NoResend { s.passed = len(successor.history) }
    }
    chain = [s for s in chain: s != failed]
}

process Server[N] {
    var history: seq[Value] = []
    var passed: 0..Writers = 0 // how much of the history has been sent on, or at the tail acknowledged

    on Write(value) from w {
        history += [value]
        if bug == HeadAcks { send Written to w }
    }

    // What a removed server has sent is ignored, since its predecessor sends it again.
    on Update(value) from s { if after(s) == self { history += [value] } }

    action pass_on when self != last && passed < len(history) {
        send Update(history[passed]) to after(self)
        passed += 1
    }

    action acknowledge when self == last && passed < len(history) {
        send Written to Writer[history[passed] - 1]
        passed += 1
    }

    on Read { send Result(if history == [] then 0 else history[len(history) - 1]) to Reader }
}

process Writer[Writers] {
    const Mine = self + 1
    var phase: enum { Ready, Waiting, Done } = Ready

    action write when phase == Ready { invoke Register.write(Mine); phase = Waiting; send Write(Mine) to first }
    on Written { if phase == Waiting { respond; phase = Done } }
}

def serves_reads(s: Server) = match bug { ReadsAtHead => s == first, ReadsAnywhere => s in chain, else => s == last }

process Reader {
    var reads: 0..Reads = 0
    var waiting = false

    action read(s in Server) when !waiting && reads < Reads && serves_reads(s) {
        invoke Register.read()
        reads += 1
        waiting = true
        send Read to s
    }

    on Result(value) { respond value; waiting = false }
}

// The paper's Update Propagation Invariant: a server's history is a prefix of its predecessor's.
invariant propagation: forall s in chain where after(s) != none:
    let later = after(s).history in len(later) <= len(s.history) && later == s.history[:len(later)]

test "one write and one read" { N = 2; Writers = 1; Reads = 1 }
test "two writers and a crash" { Reads = 1 }
test "all but one server may fail" { Writers = 1; faults crash=2 of Server }
test "the head shows a write that is then lost" { bug = ReadsAtHead; N = 2; Writers = 1; fails atomic }
test "a read further down goes back in time" { bug = ReadsAnywhere; N = 2; Writers = 1; faults none; fails atomic }
test "a write is not done until the tail has it" { bug = HeadAcks; N = 2; Writers = 1; faults none; fails atomic }
test "a failed server may take updates with it" { bug = NoResend; Reads = 1; fails propagation }
