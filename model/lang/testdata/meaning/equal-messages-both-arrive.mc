// An unordered link is a bag, not a set.
// want 3 states, 2 transitions, failing: once
network unordered
message Ping
process Node {
    var heard: int = 0
    init { send Ping to Node; send Ping to Node }
    on Ping { heard += 1 }
}
invariant once: Node.heard <= 1
final both: Node.heard == 2
