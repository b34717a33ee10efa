// The go-back-N sliding window over lossy links: a long, thin state graph.
param Window = 4
param Frames = 3000
const Numbers = Window + 1

network fifo, lossy

message Data(number: 0..Window)
message Ack(number: 0..Window)

process Sender {
    var base: int = 0
    var upcoming: int = 0

    action transmit when upcoming < Frames && upcoming < base + Window {
        send Data(upcoming % Numbers) to Receiver
        upcoming += 1
    }

    on Ack(number) {
        let advance = (number - base) % Numbers
        if advance <= upcoming - base { base += advance }
    }

    timeout action go_back when base < upcoming { upcoming = base }
}

process Receiver {
    var expected: int = 0

    on Data(number) {
        if number == expected % Numbers { expected += 1 }
        send Ack(expected % Numbers) to Sender
    }
}

invariant in_window: Sender.base <= Receiver.expected && Receiver.expected <= Sender.base + Window
final delivered: Receiver.expected == Frames
