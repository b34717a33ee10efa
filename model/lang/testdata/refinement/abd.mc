// The register of Attiya, Bar-Noy and Dolev. Unless a read writes back, a later read can return an older value.
param N = 3
param write_back = true
network unordered

object Register {
    var value: int = 0
    op read(): int { return value }
    op write(v: int) { value = v }
}

message Query(call: int)
message Answer(call: int, value: int)
message Store(call: int, value: int)
message Stored(call: int)

// There is one write, of 1, so a value is its own timestamp.
process Replica[N] symmetric {
    var value = 0
    on Query(call) from c in Client { send Answer(call, value) to c }
    on Store(call, v) from c in Client { value = max(value, v); send Stored(call) to c }
}

// Client 0 writes once, and client 1 reads twice.
process Client[2] {
    var phase: enum { Idle, Asking, Storing } = Idle
    var calls = 0
    var best = 0
    var replies = 0

    proc store() { phase = Storing; replies = 0; send Store(calls, best) to Replica }

    action write when self == 0 && calls == 0 { invoke Register.write(1); calls = 1; best = 1; store() }
    action read when self == 1 && phase == Idle && calls < 2 {
        invoke Register.read()
        calls += 1; best = 0; replies = 0; phase = Asking
        send Query(calls) to Replica
    }
    on Answer(call, v) {
        if call == calls && phase == Asking {
            best = max(best, v); replies += 1
            if 2 * replies > N {
                if write_back { store() } else { respond best; phase = Idle }
            }
        }
    }
    on Stored(call) {
        if call == calls && phase == Storing {
            replies += 1
            if 2 * replies > N {
                if self == 0 { respond } else { respond best }
                phase = Idle
            }
        }
    }
}

linearizable atomic: Register
