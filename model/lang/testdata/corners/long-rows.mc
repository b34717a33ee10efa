// Rows of more than eight words, whose slots are read from memory: a sequence, a set and an unordered link.
network unordered
deadlock allowed
message Item(big: int, copy: bool)
type Entry = struct { big: int, odd: bool }
const Big = 1000000000000000
var log: seq[int] = [Big + i for i in 0..11]
var entries: set[Entry] = {Entry(Big + 2 * i, i % 2 == 1) for i in 0..11}
var at: 0..11 = 0

process Sender {
    init { for i in 0..11 { send Item(Big + i / 2, i > 7 && i % 2 == 0) to Receiver } }
    action look when at < 11 && log[at] == Big + at && (exists e in entries: e.big == log[at] + at) { at += 1 }
}
process Receiver {
    var taken = 0
    on Item(big, copy) when big - Big >= 5 - taken / 2 { taken += 1 }
}

invariant ascending: forall i in 0..at: forall e in entries: e.odd == ((e.big - Big) % 4 == 2) && log[i] >= Big
reachable all: Receiver.taken == 12 && at == 11
