type S = struct { a: 1..0; b: bool }
var x: S? = any
var y: set[S] = any
action a { choose s in S; x = s }
