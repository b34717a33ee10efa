// want 2 states, 1 transitions, failing: error
// Node 0 may read its neighbour, and assert about anyone. Then it reads node 2 through a def of node 1.
reads neighbors
process Node[3] on line {
    var x: 0..1 = 0
    def beyond() = Node[2].x
    action near when self == 0 && x == 0 { assert Node[2].x == 0; x = 1 - Node[1].x }
    action far when self == 0 && x == 1 { x = Node[1].beyond() }
}
