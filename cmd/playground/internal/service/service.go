// Package service answers the playground's page. It knows nothing of browsers, so it is tested as plain Go.
// cmd/playground/engine/protocol.ts describes each request and its answer.
package service

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A Transport carries whole messages, each a JSON object.
type Transport interface {
	// Receive waits for a message. After the last it returns io.EOF.
	Receive() ([]byte, error)
	Send(message []byte) error
	// Waiting reports whether a message has arrived that Receive has yet to return.
	Waiting() bool
}

type request struct {
	ID       int             `json:"id"`
	Method   string          `json:"method"`
	Argument json.RawMessage `json:"argument"`
}

// A reply has one of its three parts. Progress may come any number of times, before the answer or the error.
type reply struct {
	ID       int             `json:"id"`
	Progress *Progress       `json:"progress,omitzero"`
	Answer   json.RawMessage `json:"answer,omitzero"`
	Error    string          `json:"error,omitzero"`
}

type server struct {
	transport Transport
	stepping  stepping
}

// Serve answers requests, one at a time, until the transport ends.
// A request interrupts a check that is under way, which then answers with what it has found.
func Serve(ctx context.Context, transport Transport) error {
	ctx = system.WithMemory(ctx, properties.DefaultMemory())
	s := &server{transport: transport}
	defer s.stepping.close()
	for {
		message, err := transport.Receive()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		var r request
		if err := json.Unmarshal(message, &r); err != nil {
			return err
		}
		answer := reply{ID: r.ID}
		answer.Answer, err = s.answer(ctx, r)
		if err != nil {
			answer.Error = err.Error()
		}
		if err := s.send(answer); err != nil {
			return err
		}
	}
}

func (s *server) send(r reply) error {
	message, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return s.transport.Send(message)
}

func (s *server) answer(ctx context.Context, r request) (json.RawMessage, error) {
	switch r.Method {
	case "catalogue":
		return json.Marshal(catalogue())
	case "source":
		return call(r, source)
	case "standalone":
		return call(r, standalone)
	case "controls":
		return call(r, controls)
	case "check":
		ctx, interrupt := context.WithCancel(ctx)
		defer interrupt()
		show := func(p Progress) {
			_ = s.send(reply{ID: r.ID, Progress: &p}) // if the transport fails, so will the answer
			if s.transport.Waiting() {
				interrupt()
			}
		}
		return call(r, func(job CheckJob) (Report, error) { return check(ctx, job, show) })
	case "interrupt":
		return json.Marshal(true) // its arrival has done the work
	case "step":
		return call(r, func(job StepJob) (Position, error) { return s.stepping.follow(ctx, job) })
	}
	return nil, fmt.Errorf("unknown method %q", r.Method)
}

// call decodes the argument of a method, and encodes its answer.
func call[Argument, Answer any](r request, method func(Argument) (Answer, error)) (json.RawMessage, error) {
	var argument Argument
	if err := json.Unmarshal(r.Argument, &argument); err != nil {
		return nil, err
	}
	answer, err := method(argument)
	if err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}
