// The register of Attiya, Bar-Noy and Dolev, with one writer. The values ascend, so each is its own timestamp.
param N = 3
param Writes = 1
param Reads = 2
network unordered
deadlock allowed

object Register {
    var value: int = 0
    op read(): int { return value }
    op write(v: int) { value = v }
}

message Query(call: int)
message Answer(call: int, value: int)
message Store(call: int, value: int)
message Stored(call: int)

process Replica[N] symmetric {
    var value = 0
    on Query(call) from c in Client { send Answer(call, value) to c }
    on Store(call, v) from c in Client { value = max(value, v); send Stored(call) to c }
}

process Client[2] {
    var phase: enum { Idle, Asking, Storing } = Idle
    var calls = 0
    var best = 0
    var replies = 0

    proc store() { phase = Storing; replies = 0; send Store(calls, best) to Replica }

    action write when self == 0 && phase == Idle && calls < Writes {
        calls += 1; best = calls
        invoke Register.write(best)
        store()
    }
    action read when self == 1 && phase == Idle && calls < Reads {
        invoke Register.read()
        calls += 1; best = 0; replies = 0; phase = Asking
        send Query(calls) to Replica
    }
    on Answer(call, v) {
        if call == calls && phase == Asking {
            best = max(best, v); replies += 1
            if 2 * replies > N { store() }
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

invariant plain: forall r in Replica: r.value <= Client[0].best
linearizable included: Register
