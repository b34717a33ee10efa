// A store that forgets what it has not made durable, and a client that trusts it.
message Put(n: 1..3)
message Ack(n: 1..3)

process Store {
    var last: 0..3 = 0
    durable var restarted: bool = false
    on Put(n) { last = n; send Ack(n) to Client }
    on recover { restarted = true }
}

process Client {
    var sent: 0..3 = 0
    var acked: 0..3 = 0
    var waited: bool = false
    var blind: 0..3 = 0
    var tick: bool = false
    action put when sent < 3 {
        sent += 1
        if faulty(Store) { blind += 1 }
        send Put(sent) to Store
    }
    action poll when sent == 3 && acked < 3 && waited { tick = !tick }
    timeout action give_up when sent > 0 && acked == 0 && !waited { waited = true }
    on Ack(n) { acked = n }
}

// Mail is on its way at the crash.
invariant cleared: !(Store.restarted && Store.last == 0 && Client.sent == 2 && Client.blind == 0 && len(network) == 0)
// Mail is sent while the store is down, and later mail arrives.
invariant discarded: !(Client.blind == 2 && Store.last == 3)
// A timeout fires once the mail is gone.
invariant patient: !(Client.waited && Client.blind > 0)
temporal served: eventually Client.acked == 3
temporal rests: terminates
cost messages: max(sent from Store.restarted) <= 1
