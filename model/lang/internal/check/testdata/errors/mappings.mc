import "lib/abstract.mc" as X
var x = 0
var colour: enum { Red, Blue } = Red
action go {}

refines a: Y with total = x // want `unknown module`
refines b: X with totl = x // want `X has no variable totl`
refines c: X with X.total = x // want `write just total`
refines d: X with Nod.up = true // want `X has no process Nod`
refines e: X with Node[0].up = true // want `mapped whole`
refines f: X with pair.a = x // want `mapped whole`
refines g: X with up = true // want `Node.up`
refines h: X with N = 2 // want `set it in the import`
refines i: X with Most = 2 // want `only variables are mapped`
refines j: X with total = x, total = x // want `given twice`
refines k: X with total = true // want `X.total is int, but this is bool`
refines l: X with Node.up = true // want `give each process its value`
refines m: X with phase = colour // want `matched by name`
refines n: X with clock = x // want `an epoch cannot be mapped`
refines o: X with total = old(x) // want `old stands only`
refines p: X with pair = (a: x, b: enabled(go)) // want `a mapping cannot use enabled`
refines q: X with pair = (x, true) // want `a struct is written`
refines r: X with total = none // want `but this is none`
refines s: X with total = X.total // want `cannot be used`
linearizable t: X // want `takes an object`
import "lib/abstract.mc" as Z(N = if central then 1 else 2) // want `a daemon of its own`
refines u: Z with total = x
