// The alternating-bit protocol: each item arrives once and in order, over links
// that lose messages.
//
// The sender repeats an item until it is acknowledged, and one bit tells a repeat
// from the next item (Bartlett, Scantlebury and Wilkinson, 1969). One bit is enough
// only because the links keep order.
param N = 3     // items to send
param Early = 1 // how often the sender may repeat an item that is still on its way
param bug: enum {
    None,
    NoBit,        // the receiver takes every frame for a new one
    AnyAck,       // the sender takes any acknowledgement for the current one
    SilentRepeats // the receiver acknowledges only new frames
} = None
require N >= 1

network fifo, lossy

message Frame(bit: bool, item: 0..N-1)
message Ack(bit: bool)

process Sender {
    var acked: 0..N = 0
    var bit = false
    var patience: 0..Early = Early

    proc transmit() { if acked < N { send Frame(bit, acked) to Receiver } }

    init { transmit() }
    timeout action repeat when acked < N { transmit() }
    optional action repeat_early when acked < N && patience > 0 { patience -= 1; transmit() }

    on Ack(seen) {
        if acked < N && (seen == bit || bug == AnyAck) {
            acked += 1
            bit = !bit
            transmit()
        }
    }
}

process Receiver {
    var expected = false
    var delivered: seq[0..N-1] = []

    on Frame(bit, item) {
        let fresh = bit == expected || bug == NoBit
        if fresh {
            delivered += [item]
            expected = !expected
        }
        if fresh || bug != SilentRepeats { send Ack(bit) to Sender }
    }
}

invariant in_order: Receiver.delivered == [i for i in 0..len(Receiver.delivered)-1]
invariant acked_means_delivered: Sender.acked <= len(Receiver.delivered)
reachable stale_ack: exists Ack(bit) in network: bit != Sender.bit
temporal completes: eventually Sender.acked == N
temporal ends: terminates
cost best: min(sent) == 2 * N

test "a few items" { N = 1..4 }
test "a hasty sender" { Early = 3 }
test "order matters" { network unordered, lossy; fails in_order }
test "the bit must be read" { bug = NoBit; fails in_order }
test "on the way back too" { bug = AnyAck; fails acked_means_delivered }
test "a repeat must be answered" { bug = SilentRepeats; fails completes }
