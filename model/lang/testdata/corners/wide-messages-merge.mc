network unordered, duplicating
message A(x: int, y: int)
message B(s: seq[0..9])
message C
process S {
    var n: 0..6 = 0
    action a when n < 3 { n += 1; send A(pow(-1000, n % 2), -9223372036854775807 - 1) to R }
    action b when n < 3 { n += 1; send B([i for i in 0..n]) to R; send C to R }
}
process R {
    var t: int = 0
    on A(x, y) { t = x }
    on B(s) when len(s) > 2 { t = s[2] }
    on else { t = 0 }
}
