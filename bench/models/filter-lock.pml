/* The yardstick of the same name, at any size. */
#include "each.h"
#define N 5
byte pc[N], goal[N], other[N], level[N], victim[N];
#define INSIDE(t, _) + (pc[t] == 4)
#define THREAD(t, _) \
  :: d_step { pc[t] == 0 -> goal[t] = 1; pc[t] = 1 } \
  :: d_step { pc[t] == 1 && goal[t] < N -> level[t] = goal[t]; pc[t] = 2 } \
  :: d_step { pc[t] == 2 -> victim[goal[t] - 1] = t; other[t] = 0; pc[t] = 3 } \
  :: d_step { pc[t] == 3 && other[t] < N && (other[t] == t || level[other[t]] < goal[t]) -> other[t] = other[t] + 1 } \
  :: d_step { pc[t] == 3 && (victim[goal[t] - 1] != t || other[t] == N) -> goal[t] = goal[t] + 1; pc[t] = 1 } \
  :: d_step { pc[t] == 1 && goal[t] == N -> pc[t] = 4 } \
  :: d_step { pc[t] == 4 -> level[t] = 0; pc[t] = 0 }
active proctype system() {
end: do
  :: d_step { 0 EACH(N, INSIDE, _) > 1 -> assert(false) }
  EACH(N, THREAD, _)
od }
