// Either action may come first.
// want 4 states, 4 transitions, failing: in_order
timeouts early
var worked: bool = false
var fired: bool = false
action work when !worked { worked = true }
timeout action fire when !fired { fired = true }
invariant in_order: fired -> worked
final both: worked && fired
