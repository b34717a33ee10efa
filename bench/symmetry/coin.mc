// The shared coin of Aspnes and Herlihy: each process moves a counter up or down until it has gone far enough.
param N = 6
param K = 2

type Phase = enum { Flipping, Down, Up, Reading, Tails, Heads }

var counter: -(K+1)*N..(K+1)*N = 0

process Node[N] symmetric {
    var phase: Phase = Flipping

    action flip when phase == Flipping { random side in {Down, Up}; phase = side }
    action write when phase == Down || phase == Up {
        counter += if phase == Up then 1 else -1
        phase = Reading
    }
    action read when phase == Reading {
        phase = if counter <= -K * N then Tails else if counter >= K * N then Heads else Flipping
    }
}

def finished = forall p in Node: p.phase == Tails || p.phase == Heads

final ends: finished
cost slowest: max_mean(steps until finished)
probability heads: min(eventually forall p in Node: p.phase == Heads)
almost_surely finishes: eventually finished
