message M
var g: int = 0

proc shout() { send M to Node }
proc relay() { shout() }
proc poke(p: Node) { p.x = 1 }
proc draw() { random r in 0..1 }
proc pick() { choose c in 0..1 }
proc again() { again() } // want `proc again calls itself`

action top { send M to Node } // want `only a process can send`
init { relay() } // want `only a process can send, and relay does`
action fine { poke(0) }
on M {} // want `only a process has handlers`

process Node[2] {
    var x: int = 0
    var heard: set[Node] = {}
    proc own() {}
    action steal { next(self).x = 1 } // want `writes only its own variables`
    action sneak { poke(self) } // want `poke writes any process's`
    action borrow { next(self).own() } // want `only next\(self\) itself`
    action value { x = own() } // want `expected a def, found the proc own`
    action what { send x to self } // want `expected a message, found int`
    action whom { send M to true } // want `expected a process, found bool`
    action list { send M to [self] } // want `a process or a set of them`
    action kind(c in Other) { send M to c + 1 } // want `could mean a Node or a Other`
    action mail { for M in network {} } // want `only in an expression`
    optional strong action both {} // want `optional or strong`

    action r1 { random r in 0..1; choose c in 0..1 } // want `cannot follow random`
    action r2 { if g == 0 { draw() }; require g > 0 } // want `cannot follow random`
    action r3 { for i in 0..1 { pick(); draw() } } // want `cannot follow random`
    action r4 { while g < 1 { require g > 0; random r in 0..1 } } // want `cannot follow random`
    action r5 { if g == 0 { draw() } else { pick() } }
    action r6 { pick(); for i in 0..1 { draw() }; draw() }
    action r7 { random a, b in 0..1 where a < b } // want `draws one name`

    on M from q { heard += {q} } // want `when q is a Other`
    on M from q in Node { heard += {q}; relay() }
    on recover {}
    on recover {} // want `given twice`
}

process Other[2] { action go { relay() } }
process Lone on ring {} // want `a single process has no topology`
invariant lone: next(Lone) == Lone // want `single process, so it has no next`
