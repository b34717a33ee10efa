// What Awerbuch's synchronizers share: the algorithm that they run, and their promise.
//
// In each pulse, a node sends Basic messages to any of its neighbours. It is safe
// once all are acknowledged. Every node starts in pulse 1, and stops on entering
// pulse K + 1. The importing spec declares Node, with its `pulse`.
param N = 3
param K = 2
require N >= 2 && K >= 1

network unordered

type Pulse = 0..K+1
message Basic(pulse: Pulse)
message Ack

invariant in_time: forall p, q in Node: forall Basic(i) in link(p, q): q.pulse <= i
invariant in_step: forall p in Node: forall q in neighbors(p): p.pulse <= q.pulse + 1
final all_finish: forall p in Node: p.pulse == K + 1
temporal ends: terminates

// So the algorithm on top must put such a message aside until the next pulse.
reachable early when K >= 2: exists p, q in Node: exists Basic(i) in link(p, q): q.pulse < i

// The most that the algorithm on top sends in a pulse. Each of them costs an Ack.
const Basics = 2 * edges
cost acks: max(sent(Ack)) == K * Basics
