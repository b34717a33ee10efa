// A comprehension of structs is never unrolled, so its names are not constants,
// even where they pick a process or index an array of that process's own shape.
type Edge = struct { a: Node, b: Node }

var closure: set[Edge] = {}

def told = {Edge(p, q) for p in Node, q in neighbors(p): p.knows[q]}

process Node[3] on line {
    var knows: [neighbors(self)]bool = [false for q in neighbors(self)]

    action learn(q in neighbors(self)) when !knows[q] {
        knows[q] = true
        closure = {Edge(a, b) for a in Node, b in Node: reaches(a, b, (x, y) => Edge(x, y) in told)}
    }
}

invariant covers: told - closure == {}
final complete_graph: len(closure) == 9
