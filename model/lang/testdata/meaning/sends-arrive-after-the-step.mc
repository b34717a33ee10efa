// Under the central daemon too, a mover sees its receive but not its sends, and so
// cannot tell whether they were lost.
// want 2 states, 2 transitions, failing: deadlock
network fifo, lossy
message Ping
process Node {
    init { send Ping to Node; require count(Ping in network) == 1 }
    on Ping {
        send Ping to Node
        assert count(Ping in network) == 0
    }
}
