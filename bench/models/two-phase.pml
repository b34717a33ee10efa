/* The yardstick of the same name, at any size. */
#include "each.h"
#define N 14
byte st[N], heard[N], voted[N], decision;
#define IS(m, s) || st[m] == s
#define HEARD(m, _) && heard[m] == 1
#define MANAGER(m, _) \
  :: d_step { decision == 0 && voted[m] == 1 -> heard[m] = 1 } \
  :: d_step { st[m] == 0 -> st[m] = 1; voted[m] = 1 } \
  :: d_step { st[m] == 0 -> st[m] = 3 } \
  :: d_step { decision == 1 -> st[m] = 2 } \
  :: d_step { decision == 2 -> st[m] = 3 }
active proctype system() {
end: do
  :: d_step { (false EACH(N, IS, 2)) && (false EACH(N, IS, 3)) -> assert(false) }
  :: d_step { decision == 0 EACH(N, HEARD, _) -> decision = 1 }
  :: d_step { decision == 0 -> decision = 2 }
  EACH(N, MANAGER, _)
od }
