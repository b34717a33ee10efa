param N = 2
param K = N
const C = 1
message M
var x: 0..3 = 0
var s: set[int] = {}
action step { x = 1 }
process Node[N] on rnig {} // want `did you mean "ring"\?`
require x > 0 // want `must be constant`

network fifo, unordered // want `not both`
faults crash=x // want `must be constant`
daemon fair // want `the choices are central, distributed, synchronous`
fairness weak, strong // want `takes one value`
fairness none // want `the assumption fairness is given twice`

def was() = old(x)
def soon() = eventually x == 1 // want `only in a temporal property`
invariant a: old(old(x)) == 0 // want `inside old`
invariant b: always x == 0 // want `only in a temporal property`
invariant guarded when x > 0: true // want `must be constant`
invariant c: terminates // want `only in a temporal property`
reachable d: old(x) == 0 // want `old stands only in an invariant`
bound e: old(x) == 0 // want `old stands only in an invariant`
temporal f: forall i in s: eventually x == i // want `must be constant`
temporal g: forall M in network: eventually x == 0 // want `not over messages`
temporal h: (always x == 0) == true // want `combine only with`
temporal i: count(i in 0..1: eventually x == i) > 0 // want `combine only with`
temporal j: eventually forall i in s: x == i
almost_surely k: x + 1 // want `bool`
almost_surely l: (eventually x == 1) == true // want `temporal operators combine only`
probability m: max(eventually always x == 1) // want `only in a temporal property`
final n: true
cost o: maximum(sent) // want `the choices are max, min, mean, max_mean`
cost p: max(step) // want `did you mean "steps"\?`
cost q: max(steps(stop)) // want `unknown action "stop"; did you mean "step"\?`
cost r: max(sent(Node)) // want `unknown message "Node"`
cost t: max(rounds(step)) // want `only sent\(Message\) and steps\(action\)`
cost u: max(sent) <= x // want `must be constant`
cost v: max(sent) < unbounded + 1 // want `the whole right side`

test "a" { Q = 1 } // want `the choices are K, N`
test "a" {} // want `test "a" is given twice`
test "b" { C = 2 } // want `C is a const; only a param`
test "c" { N = true } // want `expected int, found bool`
test "d" { N = 1; N = 2 } // want `set twice`
test "e" { N = K + 1 } // want `N depends on itself`
test "f" { K = 2; N = K + 1 }
test "g" { fails e } // want `unknown property "e"`
test "h" { fails error } // want `cannot be expected`
test "i" { holds deadlock } // want `not checked in a spec that allows it, or uses final`
test "j" { fails assert } // want `no assert without a name`
test "k" { fails n; holds n } // want `a verdict on n is given twice`
test "l" { faults crash } // want `say how many`
test "m" { faults none, dead=1 } // want `stands alone`
test "n" { topology graph(0-1: diameter) } // want `in terms of a topology`
probability pa: most(eventually true) // want `the choices are max, min, mean`
probability pb: max(always true) // want `expected eventually P or Q until P`
probability pc: max(eventually true) < unbounded // want `a probability lies between 0 and 1`
probability pd: max(eventually true within true steps) // want `int`
action weighs { random wa, wb in bool weight 1 } // want `random with a weight draws one name`
action weighs_truth { random wc in bool weight wc } // want `int`
