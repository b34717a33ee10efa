daemon distributed
type S = struct { a: bool; b: [0..1]bool }
var g: [0..1]S = [S(a: false, b: [false, false]) for i in 0..1]
var k: 0..1 = any
process P[2] {
    action a { g[k].b[self] = !g[k].b[self] }
    action b when self == 0 && g[k].b[0] { g[1].a = true }
    action c when self == 1 && g[1].a { g[0] = g[1] }
}
