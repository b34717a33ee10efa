// Both edges count, and the assertion belongs to one of them.
// want 2 states, 2 transitions, failing: second
var done: bool = false
action one when !done { done = true }
action other when !done { done = true; assert second: false }
final ends: done
