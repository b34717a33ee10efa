#include "each.h"
#define Producers 4
#define Consumers 4
#define Capacity 8
chan buffer = [Capacity] of { byte };
byte await_room, await_item;
#define HAS(set, i) (set & 1 << i)
#define PUT_WAKING(c, p) :: d_step { HAS(await_item, c) && !HAS(await_room, p) && len(buffer) < Capacity -> buffer!p; await_item = await_item ^ 1 << c }
#define PRODUCER(p, x) \
  :: d_step { await_item == 0 && !HAS(await_room, p) && len(buffer) < Capacity -> buffer!p } \
  INNER(Consumers, PUT_WAKING, p) \
  :: d_step { !HAS(await_room, p) && len(buffer) == Capacity -> await_room = await_room | 1 << p }
#define TAKE_WAKING(p, c) :: d_step { HAS(await_room, p) && !HAS(await_item, c) && len(buffer) > 0 -> buffer?_; await_room = await_room ^ 1 << p }
#define CONSUMER(c, x) \
  :: d_step { await_room == 0 && !HAS(await_item, c) && len(buffer) > 0 -> buffer?_ } \
  INNER(Producers, TAKE_WAKING, c) \
  :: d_step { !HAS(await_item, c) && len(buffer) == 0 -> await_item = await_item | 1 << c }
active proctype system() {
end: do
  :: d_step { await_room == (1 << Producers) - 1 && await_item == (1 << Consumers) - 1 -> assert(false) }
  EACH(Producers, PRODUCER, x)
  EACH(Consumers, CONSUMER, x)
od }
