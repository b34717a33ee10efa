// want 4 states, 4 transitions, failing: deadlock
message Turn
process Node[2] symmetric {
    var ready: bool = false
    action prepare when !ready { ready = true }
    on Turn from q when ready { send Turn to q }
}
