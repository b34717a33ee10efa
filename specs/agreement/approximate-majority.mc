// Approximate majority: agents with three states settle on the opinion that most had, probably.
//
// The population protocol of Angluin, Aspnes and Eisenstat (2008). An agent that meets one of the
// other opinion goes blank, and a blank one takes the opinion of whom it meets. Agents have no
// names, so the state counts them, and a meeting is drawn by the number of pairs of its kind.
param N = 10
param Lead = 2 // of yes over no at the start
require N >= 2 && 0 <= Lead && Lead <= N && (N + Lead) % 2 == 0

type View = enum { Blank, Yes, No }
var agents: [View]0..N = [if v == Yes then (N + Lead) / 2 else if v == No then (N - Lead) / 2 else 0 for v in View]

def settled = agents[Yes] == N || agents[No] == N

action meet when !settled {
    random own in View weight agents[own]
    random other in View weight agents[other] - (if other == own then 1 else 0)
    if other != Blank && other != own {
        agents[own] -= 1
        agents[if own == Blank then other else Blank] += 1
    }
}

final unanimous: settled
almost_surely settles: terminates
cost meetings: mean(steps)
probability majority when Lead > 0: min(eventually agents[Yes] == N) > 1 / 2
probability tie when Lead == 0: min(eventually agents[Yes] == N) == 1 / 2

// Solved apart from mc, in exact fractions.
cost exact_meetings when N == 4 && Lead == 2: mean(steps) == 457 / 44
probability exact_majority when N == 4 && Lead == 2: min(eventually agents[Yes] == N) == 7 / 8

test "a lead" { N = 4, 10, 30 }
test "a tie" { N = 6; Lead = 0 }
