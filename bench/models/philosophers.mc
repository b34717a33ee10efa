// Dining philosophers who take either fork first, as in the Model Checking Contest. There are 3^N states.
param N = 100

deadlock allowed

process Philosopher[N] on ring {
    var at: enum { Thinking, HasLeft, HasRight, Eating } = Thinking
    var fork_taken: bool = false // the fork on the left

    action take_left when !fork_taken && at in {Thinking, HasRight} {
        fork_taken = true
        at = if at == Thinking then HasLeft else Eating
    }
}

action take_right(p in Philosopher) when !next(p).fork_taken && p.at in {Thinking, HasLeft} {
    Philosopher[next(p)].fork_taken = true
    Philosopher[p].at = if p.at == Thinking then HasRight else Eating
}

action finish(p in Philosopher) when p.at == Eating {
    Philosopher[p].at = Thinking
    Philosopher[p].fork_taken = false
    Philosopher[next(p)].fork_taken = false
}

invariant exclusion: forall p in Philosopher: !(p.at == Eating && next(p).at == Eating)
