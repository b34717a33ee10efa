network synchronous
faults byzantine=1, recover=1
deadlock allowed
message Bit(b: bool)
process P[2] {
    var fuel: 0..2 = 2
    var heard = false
    on Bit(b) when b { choose keep in bool; heard = keep }
    on else {}
    action tell when fuel > 0 && !heard { fuel -= 1; send Bit(fuel == 0) to neighbors(self) }
    timeout action forget when heard { heard = false }
}
