/* No link ever holds more than Room messages; a send to a full one would be reported. */
#define Window 4
#define Frames 3000
#define Numbers (Window + 1)
#define Room (2 * Window - 1)
chan data = [Room] of { byte };
chan acks = [Room] of { byte };
short base, upcoming, expected;
hidden byte number;
#define MAY_SEND (upcoming < Frames && upcoming < base + Window)
#define TAKE len(data) > 0 -> data?number; expected = expected + (number == expected % Numbers)
active proctype system() {
end: do
  :: d_step { !(base <= expected && expected <= base + Window) -> assert(false) }
  :: d_step { MAY_SEND -> data!(upcoming % Numbers); upcoming++ }
  :: d_step { MAY_SEND -> upcoming++ }
  :: d_step { len(acks) > 0 -> acks?number; number = (number + Numbers - base % Numbers) % Numbers; base = base + (number <= upcoming - base -> number : 0) }
  :: d_step { TAKE; acks!(expected % Numbers) }
  :: d_step { TAKE }
  :: d_step { len(data) == 0 && len(acks) == 0 && !MAY_SEND && base < upcoming -> upcoming = base }
od }
