/* The ascending ring as a Spin user would write it, for Spin's own reduction. */
#define N 30
chan link[N] = [N + 1] of { byte };
proctype node(chan inbox, outbox; byte id) {
  xr inbox; xs outbox;
  byte other;
  outbox!id;
end:
  do
  :: inbox?other ->
     if
     :: other == id -> assert(id == 0)
     :: other < id -> outbox!other
     :: else
     fi
  od
}
init {
  byte p;
  atomic { for (p : 0 .. N - 1) { run node(link[p], link[(p + 1) % N], p) } }
}
