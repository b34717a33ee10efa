// One state without a liar, and with one, both values of shown before and after the copy.
// want 5 states, 5 transitions, failing: deadlock not_fooled
faults byzantine=1 of Liar
process Liar {
    var shown: 0..1 = 0
    var hidden: int = 0
}
process Reader {
    var seen: 0..1 = 0
    action copy when seen == 0 && Liar.shown == 1 { seen = 1; assert Liar.hidden == 0 }
}
invariant not_fooled: Reader.seen == 0
invariant private: Liar.hidden == 0
