param N = 2
const Most = 3
var total = 0
var clock: epoch = 0
var phase: enum { Open, Shut } = Open
var pair: struct { a: int, b: bool } = (a: 0, b: false)
process Node[N] { var up = true }
