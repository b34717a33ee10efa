/* A link holds at most one message of each type, so each type has one slot, 0 when empty. */
#include "each.h"
#define Proposers 2
#define Acceptors 4
#define Quorum (Acceptors / 2 + 1)
#define Links (Proposers * Acceptors)
#define L(p, a) (p * Acceptors + a)
/* A proposal is 0 while it is the proposer's own. */
#define PROPOSAL(p) (proposal[p] == 0 -> p + 1 : proposal[p])
byte phase[Proposers], answers[Proposers], latest[Proposers], proposal[Proposers];
byte promised[Acceptors], vote_ballot[Acceptors], vote_value[Acceptors];
byte prepare[Links], promise[Links], promise_value[Links], request[Links], granted[Links];
#define PREPARE(a, p) ; prepare[L(p, a)] = 1
#define LINK(a, p) \
  :: d_step { promise[L(p, a)] -> \
       if :: phase[p] == 1 -> \
         if :: promise[L(p, a)] - 1 > latest[p] -> latest[p] = promise[L(p, a)] - 1; proposal[p] = promise_value[L(p, a)] :: else fi; \
         answers[p]++; \
         if :: answers[p] == Quorum -> phase[p] = 2; answers[p] = 0; latest[p] = 0; propose(p) :: else fi \
       :: else fi; \
       promise[L(p, a)] = 0; promise_value[L(p, a)] = 0 } \
  :: d_step { granted[L(p, a)] -> if :: phase[p] == 2 -> answers[p]++; phase[p] = 2 + (answers[p] == Quorum) :: else fi; granted[L(p, a)] = 0 } \
  :: d_step { prepare[L(p, a)] -> if :: p + 1 > promised[a] -> promised[a] = p + 1; promise[L(p, a)] = vote_ballot[a] + 1; promise_value[L(p, a)] = vote_value[a] :: else fi; prepare[L(p, a)] = 0 } \
  :: d_step { request[L(p, a)] -> if :: p + 1 >= promised[a] -> promised[a] = p + 1; vote_ballot[a] = p + 1; vote_value[a] = request[L(p, a)]; granted[L(p, a)] = 1 :: else fi; request[L(p, a)] = 0 }
#define PROPOSER(p, _) :: d_step { phase[p] == 0 -> phase[p] = 1 INNER(Acceptors, PREPARE, p) } INNER(Acceptors, LINK, p)
#define REQUEST(a, p) request[L(p, a)] = PROPOSAL(p);
#define DIFFER(q, p) || (q < p && phase[p] == 3 && phase[q] == 3 && PROPOSAL(p) != PROPOSAL(q))
#define DISAGREES(p, _) INNER(Proposers, DIFFER, p)
inline propose(p) { EACH(Acceptors, REQUEST, p) }
active proctype system() {
end: do
  :: d_step { false EACH(Proposers, DISAGREES, _) -> assert(false) }
  EACH(Proposers, PROPOSER, _)
od }
