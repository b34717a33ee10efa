process Node[3] symmetric {
    var x: 0..2 = any
    action fall when x > 0 { x -= 1 }
}
final low: forall p in Node: p.x == 0
cost most: max(steps) == 6
cost usual: mean(steps) == 3
