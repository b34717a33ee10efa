// The words of unions, maps and functions are keywords only in their own position.
const map = [0: [0: {1, 2}, 1: {3}], 1: [0: {4}, 1: {5}]]
type string = enum { is, with, as }
def the(b: bool) = b
def union(a, b: int) = a + b
def get(i: int) = i
def enabled(i: int) = i > 0
proc return(i: int) {}
proc break {}
var keys: map[0][1] = 3
var values: set[int] = {}
var set = 0
var deadlock = false
var continue = 0

process Node[2] {
    var match: [Node]int = [0, 0]
    var taken: string = is
    action connected when the(set in values) && taken != with {
        match[self] = union(1, get(2))
        if match[0] == match[1] { continue = 1 }
        for sorted in match { return(sorted) }
        break()
    }
}

invariant allowed: forall p in Node: {p.match[0] in values} != {} && {get(get(set)) in values} != {} || enabled(1)

// So are those of refinement and objects.
var object = 0
var refines = [0, 0]
const linearizable = 1
proc invoke(op: int) { object = op }
process Old {
    var respond = [0, 0]
    action op { respond[0] = linearizable; respond = refines; invoke (2) }
}
process Older {
    proc respond(a, b: int) {}
    action op { respond (1, 2) }
}
