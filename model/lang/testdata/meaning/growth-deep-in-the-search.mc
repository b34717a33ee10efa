// Random walks seldom get far enough to see how large these grow.
// want 41 states, 81 transitions, failing:
var n: 0..40 = 0
var wide: int = 0
var log: seq[set[int]] = []
action climb when n < 40 {
    n += 1
    if n > 35 { wide = -pow(2, n); log += [{i * wide for i in 30..n}] }
}
action fall { n = 0; wide = 0; log = [] }
invariant counted: len(log) == max(0, n - 35)
