message M
process P[2] {
    var n: 0..2 = 0
    action a when n < 2 { n += 1 }
    optional action o when n == 2 { n = 0 }
    timeout action t when n == 2 && next(self).n == 2 { assert false }
}
