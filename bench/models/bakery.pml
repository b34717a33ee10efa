#include "each.h"
#define N 4
#define MaxTicket 7
byte at[N], ticket[N], highest[N], other[N];
#define INSIDE(i, _) + (at[i] == 4)
#define THREAD(i, _) \
  :: d_step { at[i] == 0 -> at[i] = 1 } \
  :: d_step { at[i] == 1 && other[i] < N -> highest[i] = (ticket[other[i]] > highest[i] -> ticket[other[i]] : highest[i]); other[i]++ } \
  :: d_step { at[i] == 1 && other[i] == N -> if :: highest[i] < MaxTicket -> ticket[i] = highest[i] + 1; at[i] = 2 :: else -> at[i] = 0 fi; highest[i] = 0; other[i] = 0 } \
  :: d_step { at[i] == 2 && other[i] < N && at[other[i]] != 1 -> at[i] = 3 } \
  :: d_step { at[i] == 3 && (ticket[other[i]] == 0 || ticket[i] < ticket[other[i]] || (ticket[i] == ticket[other[i]] && i <= other[i])) -> other[i]++; at[i] = 2 } \
  :: d_step { at[i] == 2 && other[i] == N -> other[i] = 0; at[i] = 4 } \
  :: d_step { at[i] == 4 -> ticket[i] = 0; at[i] = 0 }
active proctype system() {
end: do
  :: d_step { 0 EACH(N, INSIDE, _) > 1 -> assert(false) }
  EACH(N, THREAD, _)
od }
