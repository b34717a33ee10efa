/* Some node waits and never gets in. Clocks are bounded, so every run ends and Spin needs no
   fairness. Spin is also spared the runs that end while a request is still possible. */
#include "../yardsticks/ricart-agrawala.pml"
never {
  do
  :: true
  :: st[0] == 1 -> goto accept0
  :: st[1] == 1 -> goto accept1
  :: st[2] == 1 -> goto accept2
  :: st[3] == 1 -> goto accept3
  od;
accept0: do :: st[0] != 2 od;
accept1: do :: st[1] != 2 od;
accept2: do :: st[2] != 2 od;
accept3: do :: st[3] != 2 od
}
