// The folders beside this spec were saved by the first release. Its text must stay as it is.
param N = 3
message Token
process Node[N] on ring {
    var holds = false
    var turns: 0..2 = 0
    init { if self == 0 { send Token to next(self) } }
    on Token { holds = true }
    action pass when holds { holds = false; send Token to next(self) }
    action work when turns < 2 { turns += 1 }
}
invariant one: count(p in Node: p.holds) <= 1
invariant lazy: exists p in Node: p.turns < 2
temporal passes: Node[0].holds leadsto Node[1].holds
temporal idle: Node[0].holds && Node[1].holds leadsto Node[2].holds
temporal rests: eventually always Node[0].holds
