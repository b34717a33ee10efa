type Value = symmetric 2
type Pair = struct { n: int, v: Value }
param chosen: Value? = none // want `cannot hold symmetric values`
process Ring[3] symmetric on ring {} // want `its topology must be complete`

process P[3] symmetric {
    var v: Value = any
    var pair: Pair = Pair(0, v)
    var n: int = self // want `no numbers or literals`
    var w: Value = 0 // want `no numbers or literals`
    var list: [P]int = [1, 2, 3] // want `no order to list items in`
    var each: [P]int = [1 for p in P]
    var peers: set[P] = neighbors(self)
    action a(q in P) when self < q {} // want `P has no order`
    action b when pair <= pair {} // want `Pair has no order`
    action c when self == 0 {} // want `no numbers or literals`
    action d { n = self + 1 } // want `no arithmetic`
    action e { peers = {min(peers)} } // want `P has no order`
    action f { v = max(v, v) } // want `Value has no order`
    action g { peers = {next(self)} } // want `only neighbors, weight and distance apply`
    action h { let order = [p for p in peers] } // want `no order to make a sequence in`
    action i { let order = [k for k in each] } // want `no order to make a sequence in`
    action j { n = each[0] } // want `no numbers or literals`
    action k { n = P[0].n } // want `no numbers or literals`
    action l { peers = {0} } // want `no numbers or literals`
    action m { n = sum(peers) } // want `no numbers or literals`
    action o when 1 in self..2 {} // want `no numbers or literals`
}
test "line" { topology line }

var now: epoch = 0
var past: set[epoch?] = {0, none}
var gap: int = now - now
var every: epoch = any // want `any needs a finite type`
var table: [epoch]bool = [] // want `not by epoch`
const Zero: epoch = 0 // want `a literal only in a variable's start value`
action good { now = min(now + 1, now - gap); past += {now} }
init { now = 1 } // want `a literal only`
action e1 when now > 0 {} // want `a literal only`
action e2 { past = {0} } // want `a literal only`
action e3 { gap = now } // want `only the difference of two epochs`
action e4 { now = now + now } // want `can only be moved`
action e5 { gap = now % 2 } // want `can only be moved`
action e6 { now = 1 - now } // want `can only be moved`
action e7 { gap = sum(past) } // want `only the difference`
action e8 { for e in now..1 {} } // want `only the difference`
action e9 when 0 in past {} // want `a literal only`
