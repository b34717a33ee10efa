// Each of two is up, dead or crashed, and no two are down in the same way.
// want 7 states, 4 transitions, failing: deadlock
faults dead=1, crash=1
process Node[2] { var idle: bool = true }
