// Counter flushing: a stop-and-wait protocol recovers from any stale messages in its links.
//
// The sender takes a new label whenever its present one comes back, and drops other replies.
// Once it picks a label that no stale message has, that label flushes both links.
param Stale = 2 // the most messages that each link starts with
param Labels = 2 * Stale + 1
require Stale >= 1 && Labels >= 2

faults garbage=Stale

type Label = 0..Labels-1
message Data(label: Label)
message Ack(label: Label)

process Sender {
    var current: Label = 0

    timeout action resend { send Data(current) to Receiver }
    on Ack(label) {
        if label == current {
            current = (current + 1) % Labels
            send Data(current) to Receiver
        }
    }
}

process Receiver {
    on Data(label) { send Ack(label) to Sender }
}

def flushed = len(network) <= 1 && (forall Data(label) in network: label == Sender.current) &&
    (forall Ack(label) in network: label == Sender.current)

stabilizes recovers: flushed

// These match a separate search of all configurations.
cost worst_steps when Stale <= 2 && Labels >= 2 * Stale: max(steps until flushed) == [6, 13][Stale - 1]

test "more labels than stale messages" { Stale = 1..2 }
test "as many are enough" { Stale = 1..2; Labels = 2 * Stale }
test "with one fewer, every stale reply may be the awaited one" { Labels = 3; fails recovers }
