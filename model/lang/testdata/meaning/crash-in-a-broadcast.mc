// The sender crashes before, during (3 subsets) or after its two sends, which
// nobody takes: 1 + 1 + 1 + 3 + 1 states.
// want 7 states, 6 transitions, failing: all_or_none deadlock unread
faults crash=1 of Source
message Hello
process Source {
    var told: bool = false
    action tell when !told { told = true; send Hello to Sink }
}
process Sink[2] { on Hello when false { } }
invariant all_or_none: count(Hello in network) != 1
