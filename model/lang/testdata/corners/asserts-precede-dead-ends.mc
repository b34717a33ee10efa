daemon synchronous
message M(n: 0..1)
proc demand(ok: bool) { require ok }
process P[2] {
    var x: 0..2 = 0
    init { send M(self) to neighbors(self) }
    on M(n) { assert handled: n == 0; demand(n == 0); x = 1 }
    action scan when x == 1 { for i in 0..1 { require i < 1; assert looped: i > 0 } }
    timeout action last when x < 2 { assert timed: x == 1; choose y in 0..1 where y < x; x = 2 }
}
