// With so many processes, a variable of one that is not known is read from memory, unless it has been written.
deadlock allowed
var turn: Node = 0
process Node[34] {
    var mark: 0..3 = self % 3
    var seen: Node? = none
    var own: 0..self = self
    action look when turn == self && self < 5 {
        let other: Node = (7 * Node[turn].mark + 30) % 34
        seen = other
        if Node[other].mark == 0 { mark = 3 }
        turn = (self + 1 + Node[turn].mark / 3 + Node[other].own % 2) % 34
    }
}

invariant unmarked: Node[turn].mark != 3 && (Node[0].seen == none || Node[Node[0].seen].own == 30)
reachable far: turn > 4 && Node[(turn + 29) % 34].mark == 3
