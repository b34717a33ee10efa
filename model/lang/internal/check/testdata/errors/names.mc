param N = 3
param N = 4 // want `N is already declared, as a param at .*:1:7`
const A = B
const B = A + 1 // want `const A is defined in terms of itself`
const Now = inside // want `a const must be constant, but this reads the state`
const Nothing = none // want `write it, as in Nothing: int\?`
const Size = len(Ring)
process Ring[Size] {} // want `const Size is defined in terms of itself`
def f(n: int) = g(n)
def g(n: int) = f(n) // want `def f calls itself`
def twice(n: int, n: int) = n // want `the name n is given twice`
def me() = self // want `only inside a process`
type Loop = struct { rest: Loop? } // want `type Loop is defined in terms of itself`
type Light = enum { Red, Green }
type Fruit = enum { Red, Ripe, Ripe } // want `member Ripe is given twice`
var Green: int = 0 // want `also a member`
var inside: set[Node] = {}
var a: int = via() // want `a depends on itself through a variable's start value`
def via() = b
var b: int = a
var lost: Nod = 0 // want `unknown name "Nod"; did you mean "Node"\?`
message Token(id: Node)

process Node[N] {
    var level: int = 0
    var inside: bool = false // want `already declared, as a var`
    type Near = neighbors(self)
    param K = 1 // want `at top level`
    invariant local: true // want `belongs at top level`
    action go { levl = lost + 1 } // want `did you mean "level"\?`
    action go {} // want `action go is given twice`
    action say { send Tokn(self) to self } // want `unknown message "Tokn"; did you mean "Token"\?`
    action hide { let level = 1 } // want `would hide the variable level`
    action pick { choose level in 0..1 } // want `would hide the variable level`
    action leak { if true { let x = 1 }; level = x } // want `unknown name "x"`
    on Token(level) {} // want `a pattern binds new names, and level is a var`
    on Token(N) {} // want `N is a param`
    on Token(Ripe) {} // want `Ripe is an enum member`
    on Token(x) from x {} // want `x is a local name`
    on Token(x, y) { level = x + y } // want `Token has 1 field, found 2 names`
    on Token from q in Nodes { level = q } // want `did you mean "Node"\?`
}

var near: Node.Near = 0 // want `depends on self`
invariant bare: level == 0 // want `level belongs to process Node; say whose, as in Node\[i\].level`
invariant all: Node.level == 0 // want `say which, as in Node\[i\].level`
invariant typo: Node[0].lvel == 0 // want `process Node has no lvel; did you mean "level"\?`
invariant number: forall i in 0..N-1: i.level == 0 // want `as in Node\[i\].level`
invariant which: Red == Red // want `member of both`
invariant python: True // want `write true`
invariant outer: forall p in Node: exists Token(p) in network // want `p is a local name`
invariant bare: true // want `property name bare is given twice`
invariant deadlock: true // want `built-in property`
action check { assert typo2: true; assert error: true } // want `built-in property`
reachable typo2: true // want `given twice`
