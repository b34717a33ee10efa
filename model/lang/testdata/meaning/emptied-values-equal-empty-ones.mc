// What a collection or an optional once held leaves no bits behind.
// want 2 states, 2 transitions, failing:
type Box = struct { items: seq[int]; marks: set[int]; best: int? }
var box: Box = Box(items: [], marks: {}, best: none)
var inner: seq[set[seq[bool]]] = []
action fill when box.best == none {
    box = Box(items: [-7, 900], marks: {5, -5}, best: 77)
    inner = [{[true], []}]
}
action empty when box.best != none {
    box.items = tail(box.items)[1:]
    box.marks -= {-5, 5}
    box.best = none
    inner = inner[:0]
}
invariant same: (box == Box(items: [], marks: {}, best: none)) == (len(inner) == 0)
