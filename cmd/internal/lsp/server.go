// Package lsp is the language server behind mc lsp and the playground's editor. It turns the
// Language Server Protocol into the queries of package analysis. The caller supplies the
// transport, the files and the check, so the package also runs in a browser.
//
// One goroutine owns all the state. It handles the editor's messages in order, and analyses
// documents only while no message waits, so a burst of keystrokes costs one analysis.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// Options are what a server needs from the program around it. Each may be left out.
type Options struct {
	// Files has what is not open in the editor. The URI file:///a/b.mc has the name "a/b.mc" there.
	Files fs.FS
	// ReadOnly reports that a rename may not edit one of the Files.
	ReadOnly func(name string) bool
	// Check is called when a spec without errors is saved.
	Check Checker
	// Version is shown by editors.
	Version string
}

// ErrNoShutdown is the error of Serve if the editor sends "exit" without "shutdown" before it.
// The protocol asks for the exit status 1 then.
var ErrNoShutdown = errors.New(`the editor sent "exit" before "shutdown"`)

// pollPeriod is how often imported files are read again. Few editors report changes to files
// that they do not have open.
const pollPeriod = 500 * time.Millisecond

// A phase is how far the editor has got in the protocol's life cycle.
type phase int

const (
	uninitialized phase = iota
	running
	shutDown
)

type server struct {
	options   Options
	conn      *jsonrpc2.Conn
	inbox     *inbox
	phase     phase
	workspace *workspace
	checks    *checks
}

// Serve answers one editor, until that sends "exit", the transport ends or the context does.
// It does not wait for a call of Receive that is still blocked.
func Serve(ctx context.Context, transport Transport, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{options: options, inbox: newInbox(ctx, transport), workspace: newWorkspace(options)}
	s.checks = newChecks(options.Check)
	defer s.checks.stop()
	s.conn = jsonrpc2.NewConn(ctx, s.inbox, s.inbox, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	return s.run(ctx)
}

func (s *server) run(ctx context.Context) error {
	poll := time.NewTicker(pollPeriod)
	defer poll.Stop()
	for {
		for s.inbox.empty() && s.refreshOne(ctx) {
		}
		// A check is started, and its result shown, only for the text that the editor has now.
		var finished <-chan []Mark
		if s.inbox.empty() {
			s.checks.startNext(ctx)
			finished = s.checks.finished
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-poll.C:
			s.noticeChanges(ctx, s.workspace.documents()...)
		case marks := <-finished:
			s.showMarks(marks)
		case m, open := <-s.inbox.messages:
			switch {
			case !open:
				return s.inbox.err
			case m.Method == protocol.MethodExit && s.phase == shutDown:
				return nil
			case m.Method == protocol.MethodExit:
				return ErrNoShutdown
			}
			s.handle(ctx, m)
		}
	}
}

// handle answers a request, or acts on a notification.
func (s *server) handle(ctx context.Context, m *message) {
	defer s.inbox.forget(m)
	var result any
	err := survive(func() (err error) {
		result, err = s.dispatch(ctx, m)
		return err
	})
	failure, coded := errors.AsType[*jsonrpc2.Error](err)
	if err != nil && !coded {
		failure = &jsonrpc2.Error{Code: codeRequestFailed, Message: err.Error()}
	}
	// If sending fails the editor has gone, and the end of the input follows.
	switch {
	case !m.Notif && err == nil:
		_ = s.conn.Reply(ctx, m.ID, result)
	case !m.Notif:
		_ = s.conn.ReplyWithError(ctx, m.ID, failure)
	case err != nil && failure.Code != jsonrpc2.CodeMethodNotFound && s.phase == running:
		s.notify(ctx, protocol.ServerWindowLogMessage,
			protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: m.Method + ": " + failure.Message})
	}
}

func (s *server) notify(ctx context.Context, method string, params any) {
	_ = s.conn.Notify(ctx, method, params) // see handle
}

// survive turns a panic into an error, so that a bug in one query does not end the editing session.
func survive(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = refusal(jsonrpc2.CodeInternalError, "this is a bug in mc: %v", cause)
		}
	}()
	return work()
}

// The error codes that the protocol adds to those of JSON-RPC.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeRequestFailed  = -32803
)

func refusal(code int64, format string, args ...any) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
