// The computation that the termination detectors watch. An active node may send Work
// or turn passive, and only Work wakes a passive node. A budget keeps it finite.
param N = 3
param Budget = 3 // the most Work messages in a run
require N >= 2 && Budget >= 0

network unordered

var budget: 0..Budget = Budget
var announced: bool = false

def terminated = (forall p in Node: !p.active) && count(Work in network) == 0
def used_up = announced && budget == 0

invariant never_early: announced -> terminated
final detected: announced
temporal noticed: terminated leadsto announced
reachable busy_run: used_up
