// Leases keep caches fresh through a partition, if clients allow for the drift of their clocks.
//
// A client may use what it has read until its lease ends. Before a write, the server asks
// every leaseholder to approve, and waits out the lease of any that it cannot reach (Gray
// and Cheriton, "Leases: An Efficient Fault-Tolerant Mechanism for Distributed File Cache
// Consistency", 1989). A client with a slow clock would trust its copy after the server has
// let the lease run out. So it ends its lease early by a margin, and counts from its request.
//
// Time is the server's clock. A client's clock may miss one tick in every Period. Messages
// take less than a tick, or under "timeouts early" any time.
param N = 2    // clients
param Term = 4 // of a lease, in ticks
param Period = 3
param Reads = 2 // by each client
param bug: enum {
    None,
    NoMargin,    // a client trusts its clock
    ShortMargin, // it allows one tick too few
    FromReceipt, // it counts from the arrival of the grant
    NoWait       // the server takes silence for approval
} = None

const Drift = (Term + Period - 1) / Period // the most ticks that a clock misses in a term
const Margin = match bug { NoMargin => 0, ShortMargin => Drift - 1, else => Drift }
require N >= 1 && Reads >= 1 && Period >= 2 && Term >= 2

faults partition=1
deadlock allowed

type Version = 0..1
type Request = 1..Reads

message Read(request: Request)
message Grant(request: Request, version: Version)
message Recall
message Approve

process Server {
    var version: Version = 0
    var writing = false
    var leases: map[Client](1..Term) = [:] // the ticks left of each

    on Read(request) from c when !writing {
        leases[c] = Term
        send Grant(request, version) to c
    }

    optional action begin_write when !writing && version == 0 { writing = true; send Recall to keys(leases) }
    on Approve from c { leases -= {c} }
    action write when writing && len(leases) == 0 { version += 1; writing = false }
    timeout action give_up when writing && bug == NoWait { leases = [:] }
}

process Client[N] symmetric {
    var requests: 0..Reads = 0
    var left: 0..Term = 0 // of the lease that it has or has asked for, by its own clock
    var cached: Version? = none
    var steady: 0..Period-1 = 0 // the ticks before its clock can miss another

    optional action read when left == 0 && requests < Reads {
        requests += 1
        left = Term - Margin
        send Read(requests) to Server
    }

    on Grant(request, version) {
        if request == requests && left > 0 {
            cached = version
            if bug == FromReceipt { left = Term - Margin }
        }
    }

    on Recall { left = 0; cached = none; send Approve to Server }
}

timeout action tick(slow in subsets({c in Client: c.left > 0 && c.steady == 0}))
    when len(Server.leases) > 0 || exists c in Client: c.left > 0 {
    Server.leases = [c: left - 1 for (c, left) in Server.leases: left > 1]
    for c in Client {
        if c in slow {
            c.steady = Period - 1
        } else {
            c.steady = max(c.steady - 1, 0)
            c.left = max(c.left - 1, 0)
            if c.left == 0 { c.cached = none }
        }
    }
}

invariant fresh: forall c in Client: c.cached != none -> c.cached == Server.version
temporal writes: Server.writing leadsto !Server.writing
reachable waits_out: Server.writing && exists c in keys(Server.leases): !connected(c, Server) && len(network) == 0
reachable reads_anew: exists c in Client: c.cached == 1

test "one client" { N = 1; Term = 2..6; Period = 2..4 }
test "two clients" { N = 2 }
test "messages may be slow" { N = 1; timeouts early }
test "a client may crash or stay cut off" { N = 1; faults crash=1 of Client, link=1 }
test "a slow clock reads stale data" { bug = NoMargin; fails fresh }
test "no smaller margin will do" { bug = ShortMargin; N = 1; Term = 2..6; Period = 2..4; fails fresh }
test "a slow grant must not extend the lease" { bug = FromReceipt; N = 1; timeouts early; fails fresh }
test "a silent client may be cut off" { bug = NoWait; fails fresh }
test "which takes a partition" { bug = NoWait; N = 1; faults none; holds fresh }
