// The last sender's value stays, so the senders may not be renamed.
network synchronous
deadlock allowed
message Value(v: bool)
process Sender[2] symmetric {
    var input: bool = any
    var sent = false
    action tell when !sent { sent = true; send Value(input) to Sink }
}
process Sink {
    var first: bool? = none
    var last: bool? = none
    on Value(v) { if first == none { first = v }; last = v }
}
invariant never_falls: !(Sink.first == true && Sink.last == false)
invariant never_rises: !(Sink.first == false && Sink.last == true)
