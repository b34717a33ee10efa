// Fresh or set, each before, during and after the crash, and set again after it.
// want 7 states, 7 transitions, failing: forgets
faults recover=1
process Node {
    durable var disk: bool = false
    var memory: bool = false
    action write when !memory { disk = true; memory = true }
}
invariant forgets: Node.disk == Node.memory
final ends: Node.memory
