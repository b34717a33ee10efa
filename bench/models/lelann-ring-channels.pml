/* LeLann's election as a Spin user would write it, for Spin's own reduction. */
#define N 20
chan link[N] = [N + 1] of { byte };
byte leaders;
proctype node(chan inbox, outbox; byte id) {
  xr inbox; xs outbox;
  byte other, least = id;
  outbox!id;
  do
  :: inbox?other ->
     if
     :: other == id -> break
     :: else -> least = (other < least -> other : least); outbox!other
     fi
  od;
  if
  :: least == id -> leaders++; assert(leaders == 1)
  :: else
  fi
}
init {
  byte p;
  atomic { for (p : 0 .. N - 1) { run node(link[p], link[(p + 1) % N], (7 * p + 3) % N) } }
}
