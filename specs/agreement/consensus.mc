// Consensus: one of the proposed values is chosen, once and for all.
//
// This is what a consensus protocol must look like from outside, with no processes and no messages.
param Values = 2
require Values >= 1

type Value = 1..Values

var proposed: set[Value] = {}
var chosen: set[Value] = {}

action propose(v in Value) when !(v in proposed) { proposed += {v} }
action decide(v in proposed) when chosen == {} { chosen = {v} }

invariant agreement: len(chosen) <= 1
invariant validity: chosen - proposed == {}
invariant irrevocable: old(chosen) - chosen == {}
final decided: len(chosen) == 1

test "up to three values" { Values = 1..3 }
