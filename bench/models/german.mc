// German's directory protocol for cache coherence. Each cache has three
// one-place channels to and from the home node, whose actions are at top level.
param N = 4
param Values = 2

type Data = 1..Values
type Request = enum { NoRequest, WantShared, WantExclusive }

var memory: Data = any
var latest: Data = 1
var serving: Request = NoRequest
var client: Cache? = none
var sharers: set[Cache] = {}
var to_invalidate: set[Cache] = {}
var granted_exclusive: bool = false
init { latest = memory }

process Cache[N] {
    var line: enum { Invalid, Shared, Exclusive } = Invalid
    var data: Data? = none
    var request: Request = NoRequest
    var order: enum { NoOrder, Invalidate, GrantShared, GrantExclusive } = NoOrder
    var order_data: Data? = none
    var acked: bool = false
    var ack_data: Data? = none

    action ask_shared when request == NoRequest && line == Invalid { request = WantShared }
    action ask_exclusive when request == NoRequest && line != Exclusive { request = WantExclusive }
    action store(d in Data) when line == Exclusive { data = d; latest = d }
    action give_up when order == Invalidate && !acked {
        order = NoOrder
        acked = true
        if line == Exclusive { ack_data = data }
        line = Invalid
        data = none
    }
    action fill when order == GrantShared || order == GrantExclusive {
        line = if order == GrantShared then Shared else Exclusive
        data = order_data
        order = NoOrder
        order_data = none
    }
}

action serve(c in Cache) when serving == NoRequest && c.request != NoRequest {
    serving = c.request
    client = c
    Cache[c].request = NoRequest
    to_invalidate = sharers
}

action invalidate(c in Cache) when c.order == NoOrder && c in to_invalidate
    && (serving == WantExclusive || (serving == WantShared && granted_exclusive)) {
    Cache[c].order = Invalidate
    to_invalidate -= {c}
}

action collect(c in Cache) when c.acked && serving != NoRequest {
    Cache[c].acked = false
    sharers -= {c}
    if granted_exclusive { granted_exclusive = false; memory = c.ack_data; Cache[c].ack_data = none }
}

action grant(c in Cache) when client == c && c.order == NoOrder && !granted_exclusive
    && (serving == WantShared || len(sharers) == 0) {
    granted_exclusive = serving == WantExclusive
    Cache[c].order = if granted_exclusive then GrantExclusive else GrantShared
    Cache[c].order_data = memory
    sharers += {c}
    serving = NoRequest
    client = none
}

invariant coherent: (granted_exclusive || memory == latest) && forall c in Cache:
    (c.line == Invalid || c.data == latest)
    && (c.line == Exclusive -> forall d in Cache: d == c || d.line == Invalid)
