// The message is taken before the crash, lost while the server is down, or taken after
// the restart: 2 states before the crash, 3 during it and 3 after.
// want 8 states, 8 transitions, failing: arrives no_late_mail
faults recover=1 of Server
message Pay
process Client { init { send Pay to Server } }
process Server {
    durable var paid: bool = false
    durable var restarted: bool = false
    on Pay { paid = true }
    on recover { restarted = true }
}
invariant no_late_mail: !Server.restarted || len(network) == 0
final arrives: Server.paid
