// Kafka's replication, which lost records as long as followers truncated to the high watermark.
//
// Followers fetch from the leader. Its high watermark is the offset that all of them have
// reached, and records below it are acknowledged. A follower hears of it one fetch late.
// After a restart or an election, a follower must drop the records that the leader lacks.
// It used to cut its log at its own high watermark, which may drop acknowledged ones too.
// Now it asks the leader where its last leader epoch ends (Stopford, KIP-101, 2016), and
// the answer also names the latest such epoch that the leader has (Povzner, KIP-279, 2018).
//
// A record is just the epoch in which it was written. Every broker stays in the in-sync
// set, writes go straight to disk, and all brokers learn of an election at once.
param N = 2
param Elections = 2
param Records = 2 // in one log
param bug: enum {
    None,
    HighWatermark, // before KIP-101: a follower truncates to its high watermark
    OffsetOnly     // before KIP-279: the leader's answer names no epoch
} = None
require N >= 2 && Elections >= 0 && Records >= 1

faults recover=1
deadlock allowed

type Epoch = 0..Elections
type Offset = 0..Records
type Response = struct { records: seq[Epoch], watermark: Offset }

var leader: Broker = 0
var leader_epoch: Epoch = 0
// History, which no broker reads.
var acknowledged: seq[Epoch] = []

process Broker[N] {
    durable var log: seq[Epoch] = []
    durable var watermark: Offset = 0
    var truncated = true
    var response: Response? = none                    // on its way to this follower
    var reached: [Broker]Offset = [0 for b in Broker] // by each follower, as far as this leader knows

    def follows = self != leader && !faulty(leader)
    // The offset after the last record of epoch e or earlier.
    def end_of(e: int) = count(record in log: record <= e)

    optional action write when self == leader && len(log) < Records { log += [leader_epoch] }

    action append when response != none {
        log += response.records
        watermark = response.watermark
        response = none
    }

    action truncate when follows && !truncated {
        truncated = true
        if log == [] { return }
        let last = log[len(log) - 1]
        match bug {
            HighWatermark => log = log[:watermark]
            OffsetOnly => log = log[:min(len(log), leader.end_of(last))]
            None => {
                let answer = max({-1} + {e in leader.log: e <= last})
                log = log[:min(end_of(answer), leader.end_of(answer))]
                // A follower that has no record of that epoch asks again.
                truncated = log == [] || answer in log
            }
        }
        watermark = min(watermark, len(log))
    }

    on recover { truncated = false }
}

// The request tells the leader how much the follower has.
action fetch(follower in Broker) when follower.follows && follower.truncated && follower.response == none {
    let offset = len(follower.log)
    leader.reached[follower] = offset
    leader.watermark = max(leader.watermark, min(b in Broker where b != leader: leader.reached[b]))
    if leader.watermark > len(acknowledged) { acknowledged = leader.log[:leader.watermark] }
    follower.response = Response(records: leader.log[offset:], watermark: leader.watermark)
}

// The controller may move the leadership at any time, whether or not the leader has failed.
optional action elect(successor in Broker) when successor != leader && !faulty(successor) && leader_epoch < Elections {
    leader = successor
    leader_epoch += 1
    for b in Broker { b.truncated = false; b.response = none; b.reached = [0 for c in Broker] }
}

def prefix(a, b: seq[Epoch]) = len(a) <= len(b) && b[:len(a)] == a

invariant nothing_lost: prefix(acknowledged, leader.log)
invariant no_divergence: forall b in Broker: prefix(b.log[:b.watermark], acknowledged)
reachable survives when Elections >= 1 && Records >= 2: len(acknowledged) >= 2 && acknowledged[0] < acknowledged[1]
reachable conflict when Elections >= 1: exists b in Broker: !prefix(b.log, leader.log) && !prefix(leader.log, b.log)
temporal catches_up: eventually always forall b in Broker: b.log == acknowledged

test "two brokers" { Elections = 1..4 }
test "three brokers" { N = 3 }
test "a restart and an election lose a record" { bug = HighWatermark; Elections = 1; fails nothing_lost }
test "the first repair mends that" { bug = OffsetOnly; Elections = 1 }
test "but two quick elections make logs diverge" { bug = OffsetOnly; faults none; fails no_divergence }
