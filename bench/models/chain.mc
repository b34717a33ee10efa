// One run, as long as the state space: nothing to share out, and a deep stack for
// any search that recurses.
param Length = 10000000

var position: 0..Length = 0

action advance when position < Length { position += 1 }

final stops: position == Length
temporal arrives: eventually position == Length
