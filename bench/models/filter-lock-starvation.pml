/* Thread 0 climbs and never gets in. That needs weak fairness (-f), and so a process for each
   thread. A thread that idles outside has had its turn. */
#define N 4
byte at[N], goal[N], other[N], level[N], victim[N];
active [N] proctype thread() {
  do
  :: d_step { at[_pid] == 0 -> skip }
  :: d_step { at[_pid] == 0 -> goal[_pid] = 1; at[_pid] = 1 }
  :: d_step { at[_pid] == 1 && goal[_pid] < N -> level[_pid] = goal[_pid]; at[_pid] = 2 }
  :: d_step { at[_pid] == 2 -> victim[goal[_pid] - 1] = _pid; other[_pid] = 0; at[_pid] = 3 }
  :: d_step { at[_pid] == 3 && other[_pid] < N && (other[_pid] == _pid || level[other[_pid]] < goal[_pid]) -> other[_pid]++ }
  :: d_step { at[_pid] == 3 && (victim[goal[_pid] - 1] != _pid || other[_pid] == N) -> goal[_pid]++; at[_pid] = 1 }
  :: d_step { at[_pid] == 1 && goal[_pid] == N -> at[_pid] = 4 }
  :: d_step { at[_pid] == 4 -> level[_pid] = 0; at[_pid] = 0 }
  od
}
never {
  do
  :: true
  :: at[0] == 1 -> break
  od;
accept: do :: at[0] != 4 od
}
