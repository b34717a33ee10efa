// A counter that threads raise by compare-and-swap. Half of the steps invoke or respond.
param N = 3
param Calls = 2
deadlock allowed

object Counter {
    var count: int = 0
    op take(): int { count += 1; return count - 1 }
}

var next = 0

process Thread[N] {
    var phase: enum { Idle, Reading, Swapping, Returning } = Idle
    var calls = 0
    var seen = 0

    action begin when phase == Idle && calls < Calls { invoke Counter.take(); calls += 1; phase = Reading }
    action read when phase == Reading { seen = next; phase = Swapping }
    action swap when phase == Swapping {
        if next == seen { next += 1; phase = Returning } else { seen = 0; phase = Reading }
    }
    action finish when phase == Returning { respond seen; seen = 0; phase = Idle }
}

invariant plain: forall s, t in Thread: s != t && s.phase == Returning && t.phase == Returning -> s.seen != t.seen
linearizable included: Counter
