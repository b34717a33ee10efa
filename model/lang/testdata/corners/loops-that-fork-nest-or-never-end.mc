var v: 0..9 = 0
action a when v == 0 { while v < 5 { choose d in 1..2; v += d } }
action b when v == 5 { let i = 0; while i < 3 { let j = 0; while j < i { j += 1; v = (v + j) % 10 }; i += 1 } }
action c when v == 6 { while true { v = 15 - v } }
