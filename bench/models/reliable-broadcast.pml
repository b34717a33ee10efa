/* Sets of nodes are bit masks. A link holds at most one message, so a node's mail is the set of its senders.
   A crash during a move picks who is told inside an atomic sequence, where no state is stored. */
#include "each.h"
#define N 5
#define ALL ((1 << N) - 1)
byte mail[N], delivered, down, told;
#define TELL(q, p) ; mail[q] = mail[q] | (q != p && !(down & 1 << q)) << p
#define TELL_SOME(q, p) ; mail[q] = mail[q] | (told >> q & 1) << p
#define PICK(q, p) if :: q != p -> told = told | 1 << q :: true fi;
#define ANY_MAIL(p, _) | mail[p]
inline deliver(p) { delivered = delivered | 1 << p EACH(N, TELL, p) }
inline deliver_crashing(p) {
  EACH(N, PICK, p)
  d_step { delivered = delivered | 1 << p EACH(N, TELL_SOME, p); told = 0; down = 1 << p; mail[p] = 0 }; skip
}
#define RECEIVE(q, p) :: d_step { q != p && mail[p] & 1 << q -> mail[p] = mail[p] ^ 1 << q; if :: !(delivered & 1 << p) -> deliver(p) :: else fi }
#define NODE(p, _) \
  INNER(N, RECEIVE, p) \
  :: d_step { !down -> down = 1 << p; mail[p] = 0 } \
  :: atomic { !down && !(delivered & 1 << p) && (p == 0 || mail[p]) -> deliver_crashing(p) }
active proctype system() {
end: do
  :: d_step { (delivered & ~down) != 0 && (delivered | down) != ALL && (0 EACH(N, ANY_MAIL, _)) == 0 -> assert(false) }
  :: d_step { !((delivered | down) & 1) -> deliver(0) }
  EACH(N, NODE, _)
od }
