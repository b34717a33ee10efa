// One token raises the clock for ever, and only differences remain.
// want 1 states, 1 transitions, failing:
message Tick(at: epoch)
process Clock {
    var now: epoch = 5
    init { send Tick(now + 2) to Clock }
    on Tick(at) { now = at; send Tick(at + 2) to Clock }
}
invariant ahead: forall Tick(at) in network: at - Clock.now == 2
invariant advances: Clock.now - old(Clock.now) == 2
