var a: {-3, -2, -1, 0, 1, 2, 10} = any
var b: {-1, 0, 1, 2, 18, 19, 39, 40, 62, 63, 64, 65, 1000001} = any
var r: int? = none
action p when r == none { r = pow(a, b) }
