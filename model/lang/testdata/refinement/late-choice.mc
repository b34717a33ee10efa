// Choosing late looks the same as choosing early. No mapping of `secret` could show that.
param again = false
import "sealed.mc" as Sealed
var result: 0..2 = 0
action decide when result == 0 || again { choose v in 1..2; result = v }
refines same: Sealed with shown = result
