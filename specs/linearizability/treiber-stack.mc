// Treiber's lock-free stack is linearizable, if a counter beside the top pointer defeats the ABA problem.
//
// A thread reads the top, prepares its change, and installs it with a compare-and-swap, or else tries
// again (Treiber, "Systems Programming: Coping with Parallelism", 1986). Popped nodes are used again.
// So while a thread sleeps, the top can go from node A to B and back to A, and the swap succeeds on
// a stack that has changed. The repair counts the swaps, and compares the count with the pointer.
//
// Each action reads or writes what threads share once, except that a node's two fields go together.
// Memory is sequentially consistent. The stack starts with the values 1 to Filled, and each push adds a new one.
param N = 2 // threads
param Filled = 2
param Calls = 4 // by all threads together
param bug: enum {
    None,
    NoCounter,   // the swap compares only the pointer
    ShortCounter // the counter has one bit, and wraps round
} = None
param liveness = false
require N >= 1 && Filled >= 0 && Calls >= 1

deadlock allowed

type Value = 1..Filled+Calls
type Address = 1..Filled+Calls
type Node = struct { value: Value, next: Address? }
type Top = struct { node: Address?, count: 0..Calls }

object Stack {
    var items: seq[Value] = [v for v in 1..Filled]

    op push(v: Value) { items += [v] }
    op pop(): Value? {
        if items == [] { return none }
        let v = items[len(items) - 1]
        items = items[:len(items) - 1]
        return v
    }
}

const Nothing = Top(none, 0)

var memory: [Address]Node = [Node(a, if 1 < a && a <= Filled then a - 1 else none) for a in Address]
var free: set[Address] = {a in Address: a > Filled}
var top = Top(if Filled > 0 then Filled else none, 0)
var calls: 0..Calls = 0

process Thread[N] symmetric {
    var at: enum { Idle, PushRead, PushSwap, PopRead, PopNext, PopSwap } = Idle
    var seen: Top = Nothing
    var mine: Address? = none // the node to push
    var copy: Node? = none    // of the node to pop

    proc swap(node: Address?) {
        top = Top(node, match bug { None => top.count + 1, NoCounter => 0, ShortCounter => (top.count + 1) % 2 })
    }

    action push when at == Idle && calls < Calls {
        calls += 1
        invoke Stack.push(Filled + calls)
        mine = min(free)
        free -= {mine}
        memory[mine].value = Filled + calls
        at = PushRead
    }

    action link when at == PushRead { seen = top; memory[mine].next = seen.node; at = PushSwap }

    action swap_in when at == PushSwap {
        if top == seen { swap(mine); respond; mine = none; at = Idle } else { at = PushRead }
        seen = Nothing
    }

    action pop when at == Idle && calls < Calls { calls += 1; invoke Stack.pop(); at = PopRead }

    action read_top when at == PopRead {
        if top.node == none { respond none; at = Idle } else { seen = top; at = PopNext }
    }

    action read_node when at == PopNext { copy = memory[seen.node]; at = PopSwap }

    action swap_out when at == PopSwap {
        if top == seen { swap(copy.next); free += {seen.node}; respond copy.value; at = Idle } else { at = PopRead }
        seen = Nothing
        copy = none
    }
}

linearizable atomic: Stack
// Lock freedom: a swap fails only because another has succeeded, so even an unfair scheduler gets every call done.
temporal lock_free when liveness: terminates

test "two calls on an empty stack" { Filled = 0; Calls = 2 }
test "two threads" { N = 2 }
test "three threads" { N = 3; Filled = 1 }
test "no scheduler can stall it" { Calls = 3; liveness = true; fairness none }
test "the ABA problem" { bug = NoCounter; fails atomic }
test "a counter that wraps round brings it back" { bug = ShortCounter; fails atomic }
