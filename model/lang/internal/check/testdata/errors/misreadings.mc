// What would be read in another way than it means is refused.
var x: 0..3 = 0
var items: seq[int] = [0, 1]
var table: [Node]int = [0, 0]
var leader: Node = 0
const Die = {1, 2, 1} // want `a set holds 1 only once.*draw from a sequence`
process Node[2] { var term: int = 0; def next_term = term + 1 }
var grid: seq[seq[int]] = []

action a { for i, v in items { x = 1 } } // want `"for i in 0..len\(items\)-1" and use items\[i\].*"for i in items, v in items"`
action b { for p, v in table { x = 1 } } // want `"for p in Node" and use table\[p\]`
action c { items = [i + v for i, v in items] } // want `not be an index and its element`
action d { for p, q in Node { x = 1 }; for i in items, v in items { x = 2 }; require forall i, j in items: i <= j }

action e { random r in {1, 1, 8}; x = 1 } // want `a set holds 1 only once`
action f { random r in {x + 1, 2, x+1} where r > 0; x = 1 } // want `a set holds x\+1 only once`
action g { random r in Die; x = 1 }
action h { choose s in {1, 1}; random r in [1, 1, 8]; x = 1 }

invariant i: forall p in Node: let t = p.term in t >= old(t) // want `t keeps its value from after the step`
invariant j: let t = x in let u = t + 1 in old(u + x) > 0 // want `u keeps its value`
invariant k: let s = items in old(s[x]) > 0 // want `s keeps its value`
invariant l: forall v in items: v >= old(v) // want `v keeps its value`
invariant l2: forall row in grid: row[x] >= old(row[x]) // want `row keeps its value`
invariant l3: forall v in {x}: v >= old(v) // want `reads no variable`
invariant l4: forall v in old(items), w in {x}: old(v + w + x) > 0 && let p = leader in old(p.next_term) > 0
invariant m: forall p in Node: p.term >= old(p).term // want `reads no variable`
invariant n: let p = leader in let i = x in old(p.term) <= p.term && old(items[i]) == items[i]
invariant o: let was = old(x) in let k = 2 in old(was + k + x) > 0 && old(let t = x in t) > 0

temporal p: always x == 1 -> eventually x == 2 // want `"always \(x == 1 -> eventually x == 2\)" or "\(always x == 1\) -> eventually x == 2"`
temporal q: always x != 1 || eventually x == 2 // want `could cover one side of \|\|`
temporal r: always x == 1 leadsto x == 2 // want `could cover one side of leadsto`
temporal s: (always x == 1) -> eventually x == 2
temporal t: always eventually x == 1 -> always eventually x == 2
temporal u: always x < 3 && eventually x == 2 && (always x == 0 || always x == 1)
temporal w: always x == 0 || (x == 0 until x == 1)
temporal y: always x != 1 || (x == 1 until x == 2) // want `could cover one side`
temporal v: always (initially x == 0 -> x < 3) // want `initially cannot stand under another temporal operator`
