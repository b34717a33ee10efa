type S = struct { a: 0..3; b: int }
var v: S = S(a: 0, b: 0)
action a when v.b < 3 { let x = v; x.a += 2; x.b += 1; v = x }
action b when v.b < 3 { let x = v; x.a += 5; x.a -= 5; v.b = x.b + 1 }
