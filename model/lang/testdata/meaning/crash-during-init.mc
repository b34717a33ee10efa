// The sender starts whole, or has crashed with one of 3 subsets sent. Then it may crash.
// want 5 states, 1 transitions, failing: all_or_none deadlock unread
faults crash=1 of Source
message Hello
process Source { init { send Hello to Sink } }
process Sink[2] { on Hello when false { } }
invariant all_or_none: count(Hello in network) != 1
