// A weighted graph as data, so that one search covers many graphs.
//
// The importing spec declares N, and `lengths(u, v)`: the weights that the edge between
// u and v may have, with Infinity for no edge. Each connected choice is a start state.
const Infinity = 255

type Vertex = 0..N-1
type Length = 0..Infinity
type Row = [Vertex]Length

var w: [Vertex]Row = [[0 for v in Vertex] for u in Vertex]

def adjacent(u: Vertex, v: Vertex) = u != v && w[u][v] < Infinity
def plus(a: int, b: int) = min(a + b, Infinity)

require forall u, v in Vertex where u < v: forall x in lengths(u, v): x == Infinity || 0 < x && (N - 1) * x < Infinity

proc choose_graph() {
    for u, v in Vertex where u < v {
        choose x in lengths(u, v)
        w[u][v] = x
        w[v][u] = x
    }
    require forall v in Vertex: reaches(v, 0, (x, y in Vertex) => adjacent(x, y))
}
