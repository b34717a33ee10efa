// Real time, and messages that take from Lo to Hi ticks of it.
//
// No process reads `now` except through its own clock. A message carries the real time
// at which it left, only so that its delay can be kept within the bounds.
param Lo = 1
param Hi = 3
require 0 <= Lo && Lo <= Hi

const Uncertainty = Hi - Lo

var now = 0

def may_arrive(left: int) = now - left >= Lo
def may_wait(left: int) = now - left < Hi
