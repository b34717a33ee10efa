// A link is a row of slots. A lossy send is a pick, and a receive shifts the row.
network lossy
message Ping(urgent: bool)

process Client {
    var left: 0..2 = 2
    action ask when left > 0 {
        left -= 1
        send Ping(left == 0) to Server
    }
}

process Server {
    var alarmed = false
    on Ping(urgent) { alarmed = urgent }
}
