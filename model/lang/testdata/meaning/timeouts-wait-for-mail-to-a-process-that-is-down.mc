// The timer fires only once the message is lost. Up: sent or taken, before the crash (2) and
// after it (2), or fired (1). Down: sent, gone or fired (3).
// want 8 states, 9 transitions, failing:
faults recover=1 of Server
message Ping
process Client {
    var fired: bool = false
    init { send Ping to Server }
    timeout action fire when !fired && faulty(Server) { fired = true }
}
process Server { on Ping { } }
invariant accurate: Client.fired -> len(network) == 0
final ends: true
