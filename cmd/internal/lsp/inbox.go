package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// inboxSize is how many messages may wait before the server stops reading more.
const inboxSize = 256

// A message is a request or a notification that waits for its turn.
type message struct {
	*jsonrpc2.Request
	cancelled atomic.Bool
}

// An inbox lies between a Transport and the server. To package jsonrpc2 it is the stream of
// objects and their handler, and it reads on that package's goroutine.
type inbox struct {
	ctx       context.Context
	transport Transport
	sending   sync.Mutex

	// messages is closed at the end of the input. err then says why, unless that was a plain end.
	messages chan *message
	err      error
	// requests maps the jsonrpc2.ID of each unanswered request to its *message.
	requests sync.Map
}

func newInbox(ctx context.Context, transport Transport) *inbox {
	return &inbox{ctx: ctx, transport: transport, messages: make(chan *message, inboxSize)}
}

func (in *inbox) empty() bool { return len(in.messages) == 0 }

// Handle queues a message. A cancellation jumps the queue, or it would always come too late.
func (in *inbox) Handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	if request == nil {
		return
	}
	if request.Method == protocol.MethodCancelRequest && request.Notif {
		in.cancel(request.Params)
		return
	}
	m := &message{Request: request}
	if !m.Notif {
		in.requests.Store(m.ID, m)
	}
	select {
	case in.messages <- m:
	case <-ctx.Done():
	}
}

func (in *inbox) cancel(raw *json.RawMessage) {
	var params struct{ ID jsonrpc2.ID }
	if raw == nil || json.Unmarshal(*raw, &params) != nil {
		return
	}
	if m, waits := in.requests.Load(params.ID); waits {
		m.(*message).cancelled.Store(true)
	}
}

// forget is called when a message has been handled.
func (in *inbox) forget(m *message) { in.requests.CompareAndDelete(m.ID, m) }

// ReadObject answers what is not a message with an error, and reads on. Any error that it
// returned would close the connection.
func (in *inbox) ReadObject(object any) error {
	for {
		data, err := in.transport.Receive()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				in.err = err
			}
			close(in.messages)
			<-in.ctx.Done() // the messages that wait still get their answers
			return err
		}
		err = json.Unmarshal(data, object)
		if err == nil {
			return nil
		}
		code := int64(jsonrpc2.CodeInvalidRequest)
		if !json.Valid(data) {
			code = jsonrpc2.CodeParseError
		}
		_ = in.WriteObject(map[string]any{"jsonrpc": "2.0", "id": nil, "error": refusal(code, "%v", err)})
	}
}

func (in *inbox) WriteObject(object any) error {
	data, err := json.Marshal(object)
	if err != nil {
		return err
	}
	in.sending.Lock()
	defer in.sending.Unlock()
	return in.transport.Send(data)
}

// Close leaves the transport to its owner.
func (in *inbox) Close() error { return nil }
