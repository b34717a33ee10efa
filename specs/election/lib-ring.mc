// What the ring elections share: who starts, and where the ids stand.
param starters: enum { All, Any } = All // Any: each non-empty set of nodes
require N >= 2

// Every arrangement of the ids. Rotations behave alike, so node 0 has id 0.
var id: [Node]Node = [p for p in Node]
init {
    choose ids in permutations(Node)
    require ids[0] == 0
    id = ids
}
