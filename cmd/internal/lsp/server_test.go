package lsp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/cmd/internal/lsp"
)

func framed(messages ...string) io.Reader {
	var input bytes.Buffer
	for _, message := range messages {
		fmt.Fprintf(&input, "Content-Length: %d\r\n\r\n%s", len(message), message)
	}
	return &input
}

// outcomes runs a server on some input. It returns the code of each answer by its id, with 0 for a result.
func outcomes(t testing.TB, input io.Reader, options lsp.Options) (codes []string, err error) {
	var output bytes.Buffer
	err = lsp.Serve(t.Context(), lsp.Stream(input, &output), options)
	for answers := lsp.Stream(&output, nil); ; {
		data, end := answers.Receive()
		if end != nil {
			slices.Sort(codes) // what is not a message is answered ahead of the queue
			return codes, err
		}
		var answer struct {
			ID, Method json.RawMessage
			Error      struct{ Code int }
		}
		if err := json.Unmarshal(data, &answer); err != nil {
			t.Fatal(err)
		}
		if answer.Method == nil {
			codes = append(codes, fmt.Sprintf("%s:%d", answer.ID, answer.Error.Code))
		}
	}
}

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"rootUri":null}}`
	didOpen    = `{"method":"textDocument/didOpen","params":{"textDocument":` +
		`{"uri":"file:///a.mc","text":"import \"lib.mc\"\nvar x = 0"}}}`
	exit = `{"jsonrpc":"2.0","method":"exit"}`
)

func hover(id int, uri, position string) string {
	const form = `{"id":%d,"method":"textDocument/hover","params":{"textDocument":{"uri":%q},"position":%s}}`
	return fmt.Sprintf(form, id, uri, position)
}

var badRequests = []string{
	hover(1, "file:///a.mc", "{}"), // too early
	initialize, didOpen,
	`{"id":2,"method":"initialize","params":{}}`,
	`{"id":3,"method":"no/such/method"}`,
	`{"id":4,"method":"textDocument/hover"}`,
	`{"id":5,"method":"textDocument/rename","params":[1]}`,
	hover(6, "file:///closed.mc", "{}"),
	hover(7, "file:///a.mc", `{"line":-1}`),
	hover(8, "file:///a.mc", `{"line":4000000000,"character":4000000000}`),
	`{"method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///closed.mc"}}}`,
	`{"method":"$/cancelRequest","params":{"id":[]}}`,
	`{"id":99,"result":null}`,
	"{not JSON" + strings.Repeat(" ", 10_000), "", "[]", "null",
	`{"id":"a","method":"shutdown"}`,
	hover(9, "file:///a.mc", "{}"), // too late
	exit,
}

func TestBadRequestsGetErrors(t *testing.T) {
	got, err := outcomes(t, framed(badRequests...), lsp.Options{})
	want := strings.Fields(`"a":0 0:0 1:-32002 2:-32600 3:-32601 4:-32602 5:-32602 6:-32602 7:-32602 8:0 9:-32600
		null:-32600 null:-32600 null:-32700 null:-32700`)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v\nwant %v", got, err, want)
	}
}

func FuzzServe(f *testing.F) {
	for _, message := range badRequests {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		got, _ := outcomes(t, framed(initialize, didOpen, message), lsp.Options{})
		if slices.ContainsFunc(got, func(code string) bool { return strings.HasSuffix(code, ":-32603") }) {
			t.Errorf("an internal error: %v", got)
		}
	})
}

func TestHowTheServerEnds(t *testing.T) {
	if _, err := outcomes(t, framed(initialize, exit), lsp.Options{}); !errors.Is(err, lsp.ErrNoShutdown) {
		t.Errorf("exit without shutdown: %v", err)
	}
	for input, want := range map[string]string{
		"hello\n":                               "Content-Length",
		"Content-Type: x\r\n\r\n{}":             "Content-Length",
		"Content-Length: many\r\n\r\n":          "may have 0 to",
		"Content-Length: 99999999999\r\n\r\n{}": "may have 0 to",
		"content-length: 10\r\n\r\n{}":          "ends inside a message",
	} {
		got, err := outcomes(t, io.MultiReader(framed(initialize), strings.NewReader(input)), lsp.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || !slices.Equal(got, []string{"0:0"}) {
			t.Errorf("%q: got %v, %v", input, got, err)
		}
	}
}

// slowFiles keep the server busy until the channel is closed.
type slowFiles chan struct{}

func (f slowFiles) Open(string) (fs.File, error) {
	<-f
	return nil, fs.ErrNotExist
}

// Read is the end of the input, which lets the server go on.
func (f slowFiles) Read([]byte) (int, error) {
	close(f)
	return 0, io.EOF
}

func TestARequestThatWaitsCanBeCancelled(t *testing.T) {
	files := make(slowFiles)
	input := framed(initialize, didOpen, hover(1, "file:///a.mc", "{}"), hover(2, "file:///a.mc", "{}"),
		`{"method":"$/cancelRequest","params":{"id":2}}`)
	got, err := outcomes(t, io.MultiReader(input, files), lsp.Options{Files: files})
	if err != nil || !slices.Equal(got, []string{"0:0", "1:0", "2:-32800"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAChangeToARangeIsApplied(t *testing.T) {
	e := start(t, lsp.Options{})
	e.open("a.mc", counter)
	e.diagnostics("a.mc")
	place := e.at("a.mc", ") }")["position"]
	insert := object{"range": object{"start": place, "end": place}, "text": "s"}
	e.tell("textDocument/didChange", with(document("a.mc"), "contentChanges", []object{insert, insert}))
	if found := e.diagnostics("a.mc"); len(found) != 1 || !strings.Contains(found[0].Message, "caféss") {
		t.Errorf("got %+v", found)
	}
}

func ExampleServe() {
	input := framed(`{"jsonrpc":"2.0","id":1,"method":"shutdown"}`)
	var output bytes.Buffer
	err := lsp.Serve(context.Background(), lsp.Stream(input, &output), lsp.Options{Files: os.DirFS("/")})
	if err != nil {
		fmt.Println(err)
	}
	answer, _ := lsp.Stream(&output, nil).Receive()
	fmt.Println(string(answer))
	// Output: {"id":1,"error":{"code":-32002,"message":"send \"initialize\" first"},"jsonrpc":"2.0"}
}
