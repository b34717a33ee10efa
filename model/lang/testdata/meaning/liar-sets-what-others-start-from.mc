// One start without a liar, and one for each value that a liar shows.
// want 4 states, 0 transitions, failing: deadlock not_fooled
faults byzantine=1 of Liar
process Liar { var shown: 0..2 = 0 }
process Reader { var seen: 0..2 = Liar.shown }
invariant not_fooled: Reader.seen == 0
