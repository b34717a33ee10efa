// At most one value is ever chosen.
param Values = 2
deadlock allowed

var chosen: set[0..Values] = {}

action decide(v in 1..Values) when chosen == {} { chosen = {v} }
