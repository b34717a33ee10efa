// Nobody down, or one of three.
// want 4 states, 3 transitions, failing: deadlock
faults crash=1
process Node[3] { var idle: bool = true }
