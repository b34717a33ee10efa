// The optional action does not hold the timeout back, but the ordinary one does.
// want 3 states, 5 transitions, failing:
var at: 0..2 = 0
optional action idle { }
action work when at == 0 { at = 1 }
timeout action give_up when at < 2 { assert at == 1; at = 2 }
