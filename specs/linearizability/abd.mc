// The ABD register: majorities of replicas act as one atomic variable, if a read writes back what it returns.
//
// The writer stores each value with a new timestamp at a majority. A reader asks a majority,
// and takes the latest value that it hears of. That write may still be under way, so the reader
// stores the value at a majority before it returns (Attiya, Bar-Noy and Dolev, "Sharing Memory
// Robustly in Message-Passing Systems", 1995).
//
// There is one writer, whose k-th write is of the value k. So a value is its own timestamp.
import "lib-register.mc"

param N = 3 // replicas
param Writes = 1
param Readers = 1
param Reads = 2 // by each reader
param bug: enum {
    None,
    NoWriteBack, // a read returns as soon as a majority has answered
    HalfQuorum,  // half of the replicas, rounded down, are a quorum
    Overwrites   // a replica stores whatever arrives last
} = None
param liveness = false
require N >= 2 && Writes >= 1 && Readers >= 1 && Reads >= 1

network unordered
deadlock allowed

const Quorum = if bug == HalfQuorum then N / 2 else N / 2 + 1
type Value = 0..Writes
type Read = 1..Reads

message Write(value: Value)
message Written(value: Value)
message Query(read: Read)
message Answer(read: Read, value: Value)
message WriteBack(read: Read, value: Value)
message WrittenBack(read: Read)

process Writer {
    var latest: Value = 0
    var awaited: 0..Quorum = 0 // replies

    action write when awaited == 0 && latest < Writes {
        latest += 1
        invoke Register.write(latest)
        awaited = Quorum
        send Write(latest) to Replica
    }

    on Written(value) {
        if value == latest && awaited > 0 {
            awaited -= 1
            if awaited == 0 { respond }
        }
    }
}

process Replica[N] symmetric {
    var stored: Value = 0

    proc store(value: Value) { if value > stored || bug == Overwrites { stored = value } }

    on Write(value) { store(value); send Written(value) to Writer }
    on Query(read) from r { send Answer(read, stored) to r }
    on WriteBack(read, value) from r { store(value); send WrittenBack(read) to r }
}

process Reader[Readers] {
    var phase: enum { Idle, Asking, WritingBack } = Idle
    var reads: 0..Reads = 0
    var latest: Value = 0
    var awaited: 0..Quorum = 0

    proc finish() { respond latest; phase = Idle; latest = 0 }

    action read when phase == Idle && reads < Reads {
        invoke Register.read()
        reads += 1
        phase = Asking
        awaited = Quorum
        send Query(reads) to Replica
    }

    on Answer(read, value) {
        if read != reads || phase != Asking { return }
        latest = max(latest, value)
        awaited -= 1
        if awaited > 0 { return }
        if bug == NoWriteBack {
            finish()
        } else {
            phase = WritingBack
            awaited = Quorum
            send WriteBack(reads, latest) to Replica
        }
    }

    on WrittenBack(read) {
        if read == reads && phase == WritingBack {
            awaited -= 1
            if awaited == 0 { finish() }
        }
    }
}

def all_returned =
    Writer.latest == Writes && Writer.awaited == 0 && forall r in Reader: r.reads == Reads && r.phase == Idle

temporal returns when liveness: eventually all_returned
cost messages when liveness: max(sent) == 2 * N * Writes + 4 * N * Readers * Reads

test "two replicas" { N = 2; Reads = 1; liveness = true }
test "one read after another" { holds atomic }
test "a minority may crash" { Reads = 1; faults crash=1 of Replica; liveness = true; holds returns }
test "without the write-back, a later read returns an older value" { bug = NoWriteBack; fails atomic }
test "quorums must overlap" { bug = HalfQuorum; N = 2; Reads = 1; fails atomic }
test "a late write-back must not undo a write" { bug = Overwrites; N = 2; fails atomic }
