var m: [P][P]bool = [[i == j for j in P] for i in P]
var n: 0..2 = 0
action s(i in P, j in P) when n < 2 { n += 1; m[i][j] = !m[i][j] }
action t when n == 2 { for q in P { for r in P { m[q][r] = m[r][q] } } }
process P[3] symmetric { }
