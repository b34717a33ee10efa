// Sets and unordered links filled in any order: one state for each subset.
// want 8 states, 12 transitions, failing: deadlock unread
network unordered
message Note(n: int)
process Node {
    var small: set[0..2] = {}
    var wide: set[int] = {}
    var nested: set[seq[int]] = {}
    action add(i in 0..2) when !(i in small) {
        small += {i}
        wide += {1000 - 700 * i}
        nested += {[j for j in 1..i]}
        send Note(-i) to Node
    }
    on Note(n) when n > 0 { }
}
invariant alike: len(Node.wide) == len(Node.small) && len(Node.nested) == count(Note in network)
reachable full: len(Node.small) == 3
