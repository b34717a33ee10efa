package lsp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/cmd/internal/lsp"
)

// The workspace's folder, in the Files and as a URI.
const (
	folder = "my spécs/"
	root   = "file:///my%20sp%C3%A9cs/"
)

type object = map[string]any

// An editor is the client of a server. It names files from the workspace's folder.
type editor struct {
	*testing.T
	conn      *jsonrpc2.Conn
	published chan protocol.PublishDiagnosticsParams
	texts     map[string]string
	version   int
}

func filesOf(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[folder+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func start(t *testing.T, options lsp.Options) *editor {
	near, far := net.Pipe()
	e := &editor{T: t, published: make(chan protocol.PublishDiagnosticsParams, 1000), texts: map[string]string{}}
	e.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), e)
	go func() { _ = lsp.Serve(t.Context(), lsp.Stream(far, far), options) }()
	ask[object](e, "initialize", object{"rootUri": root, "capabilities": object{}})
	e.tell("initialized", object{})
	return e
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params protocol.PublishDiagnosticsParams
	if request.Method != "textDocument/publishDiagnostics" || json.Unmarshal(*request.Params, &params) != nil {
		e.Errorf("the server sent %s %s", request.Method, *request.Params)
	}
	e.published <- params
}

func (e *editor) tell(method string, params object) {
	e.Helper()
	if err := e.conn.Notify(e.Context(), method, params); err != nil {
		e.Fatal(err)
	}
}

func ask[R any](e *editor, method string, params object) (result R) {
	e.Helper()
	if err := e.conn.Call(e.Context(), method, params, &result); err != nil {
		e.Fatalf("%s %v: %v", method, params, err)
	}
	return result
}

func (e *editor) refusal(method string, params object) *jsonrpc2.Error {
	e.Helper()
	refusal, refused := errors.AsType[*jsonrpc2.Error](e.conn.Call(e.Context(), method, params, nil))
	if !refused {
		e.Fatalf("%s %v was not refused", method, params)
	}
	return refusal
}

func document(name string) object { return object{"textDocument": object{"uri": root + name}} }

func (e *editor) open(name, text string) {
	e.texts[name] = text
	e.version++
	e.tell("textDocument/didOpen", object{
		"textDocument": object{"uri": root + name, "version": e.version, "text": text},
	})
}

func (e *editor) change(name, text string) {
	e.texts[name] = text
	e.version++
	e.tell("textDocument/didChange", object{
		"textDocument": object{"uri": root + name, "version": e.version}, "contentChanges": []object{{"text": text}},
	})
}

// diagnostics waits for the next ones of a file, and drops those of others until then.
func (e *editor) diagnostics(name string) []protocol.Diagnostic {
	e.Helper()
	for {
		select {
		case params := <-e.published:
			if params.URI == root+name {
				return params.Diagnostics
			}
		case <-time.After(time.Minute):
			e.Fatalf("no diagnostics for %s", name)
		}
	}
}

// at returns the params for the place in a file where some text first begins.
func (e *editor) at(name, part string) object {
	e.Helper()
	before, _, found := strings.Cut(e.texts[name], part)
	if !found {
		e.Fatalf("%s has no %q", name, part)
	}
	params := document(name)
	params["position"] = endOf(before)
	return params
}

func with(params object, key string, value any) object {
	params[key] = value
	return params
}

// What follows counts positions as the protocol defines them, without the server's code.

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

func endOf(text string) protocol.Position {
	lines := lineEnd.Split(text, -1)
	last := utf16.Encode([]rune(lines[len(lines)-1]))
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(last))}
}

func offsetOf(text string, p protocol.Position) int {
	start := 0
	if p.Line > 0 {
		start = lineEnd.FindAllStringIndex(text, int(p.Line))[p.Line-1][1]
	}
	return start + len(string(utf16.Decode(utf16.Encode([]rune(text[start:]))[:p.Character])))
}

func covered(text string, r protocol.Range) string {
	return text[offsetOf(text, r.Start):offsetOf(text, r.End)]
}

func apply(text string, edits []protocol.TextEdit) string {
	slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int {
		return cmp.Compare(offsetOf(text, a.Range.Start), offsetOf(text, b.Range.Start))
	})
	edited, done := "", 0
	for _, edit := range edits {
		edited += text[done:offsetOf(text, edit.Range.Start)] + edit.NewText
		done = offsetOf(text, edit.Range.End)
	}
	return edited + text[done:]
}
