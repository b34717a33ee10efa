package main

import (
	"sync"
	"syscall/js"
)

// A port is a MessagePort that carries strings.
type port struct {
	js.Value

	// The queue has no bound, since a handler of a JavaScript event must not wait.
	arrived sync.Cond
	queue   []string
}

func openPort(value js.Value) *port {
	p := &port{Value: value, arrived: sync.Cond{L: new(sync.Mutex)}}
	p.Set("onmessage", js.FuncOf(func(_ js.Value, events []js.Value) any {
		p.arrived.L.Lock()
		defer p.arrived.L.Unlock()
		p.queue = append(p.queue, events[0].Get("data").String())
		p.arrived.Signal()
		return nil
	}))
	return p
}

func (p *port) Receive() ([]byte, error) {
	p.arrived.L.Lock()
	defer p.arrived.L.Unlock()
	for len(p.queue) == 0 {
		p.arrived.Wait()
	}
	message := p.queue[0]
	p.queue = p.queue[1:]
	return []byte(message), nil
}

// Waiting first lets the browser deliver messages, which it cannot do while Go computes.
func (p *port) Waiting() bool {
	awaitEvents()
	p.arrived.L.Lock()
	defer p.arrived.L.Unlock()
	return len(p.queue) > 0
}

// awaitEvents gives the browser's event loop a turn, by waiting for a message to itself.
// To sleep would take longer, since browsers delay a repeated timer by 4 ms.
var awaitEvents = func() func() {
	channel := js.Global().Get("MessageChannel").New()
	from, to := openPort(channel.Get("port1")), openPort(channel.Get("port2"))
	return func() {
		_ = from.Send(nil) // a port never fails
		_, _ = to.Receive()
	}
}()

func (p *port) Send(message []byte) error {
	p.Call("postMessage", string(message))
	return nil
}
