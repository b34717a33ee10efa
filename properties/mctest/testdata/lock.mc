// A lock that is tested and set in one step, or in two.
param N = 2
param atomic = true

var held: bool = false

process Thread[N] {
    var at: enum { Outside, Tested, Inside } = Outside

    action test when at == Outside && !held { at = Tested; held = atomic }
    action enter when at == Tested { at = Inside; held = true }
    action leave when at == Inside { at = Outside; held = false }
}

invariant exclusion: count(t in Thread: t.at == Inside) <= 1

test "one step is safe" { N = 2..3 }
test "two are not" { atomic = false; fails exclusion }
