// want 4 states, 4 transitions, failing: a_first b_first
process A { var set_yet: bool = false; action go when !set_yet { set_yet = true } }
process B { var set_yet: bool = false; action go when !set_yet { set_yet = true } }
invariant a_first: B.set_yet -> A.set_yet
invariant b_first: A.set_yet -> B.set_yet
final both: A.set_yet && B.set_yet
