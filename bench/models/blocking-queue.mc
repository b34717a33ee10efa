// A bounded buffer in a monitor with two conditions. A signal wakes any one waiter.
param Producers = 4
param Consumers = 4
param Capacity = 8

var buffer: seq[Producer] = []
var await_room: set[Producer] = {}
var await_item: set[Consumer] = {}

process Producer[Producers] {
    action put when !(self in await_room) && len(buffer) < Capacity {
        buffer += [self]
        if len(await_item) > 0 { choose c in await_item; await_item -= {c} }
    }
    action wait when !(self in await_room) && len(buffer) == Capacity { await_room += {self} }
}

process Consumer[Consumers] {
    action take when !(self in await_item) && len(buffer) > 0 {
        buffer = tail(buffer)
        if len(await_room) > 0 { choose p in await_room; await_room -= {p} }
    }
    action wait when !(self in await_item) && len(buffer) == 0 { await_item += {self} }
}

invariant someone_awake: len(await_room) < Producers || len(await_item) < Consumers
