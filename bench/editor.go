package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/specs"
)

// keystrokes is how many edits each time is the median of.
const keystrokes = 21

// editor times mc lsp, from sending an edit until its diagnostics have been read.
func (b *bench) editor() {
	t := b.table("Diagnostics after a keystroke", "spec", "size without imports", "no error", "an unknown name",
		"a syntax error", "completion", "the slowest diagnostics / 50 ms")
	for _, entry := range slices.Compact([]specs.Entry{largestSpec(false), largestSpec(true)}) {
		file := filepath.Join(b.root, "specs", entry.Path)
		t.add(entry.Name, entry.Name, func(r *row) []string { return r.typeInto(file, true) })
	}
	sizes := []int{100, 2000}
	if b.quick {
		sizes = []int{10}
	}
	for _, parts := range sizes {
		t.add("generated", fmt.Sprint("generated, ", parts, " parts"), func(r *row) []string {
			file := filepath.Join(b.work, "generated.mc")
			r.err = os.WriteFile(file, []byte(generatedSpec(parts)), 0o644)
			return r.typeInto(file, false)
		})
	}
}

// largestSpec returns the entry of the catalogue that has the most text.
func largestSpec(withImports bool) specs.Entry {
	size := func(entry specs.Entry) (bytes int) {
		spec, err := lang.LoadFS(specs.FS, entry.Path)
		if err != nil {
			return 0
		}
		for i, source := range spec.Sources() {
			if i == 0 || withImports {
				bytes += len(source.Text)
			}
		}
		return bytes
	}
	return slices.MaxFunc(specs.All(), func(a, b specs.Entry) int { return size(a) - size(b) })
}

// generatedSpec has a message, a variable, a def, two moves and a property for each part.
func generatedSpec(parts int) string {
	var top, inside strings.Builder
	for i := range parts {
		fmt.Fprintf(&top, `
// The largest value that part %[1]d has seen never passes the limit.
message Offer%[1]d(value: 0..Limit)
def larger%[1]d(a: int, b: int) = if a > b then a else b
invariant bounded%[1]d: forall p in Node: p.seen%[1]d <= Limit
`, i)
		fmt.Fprintf(&inside, `
    var seen%[1]d: 0..Limit = 0
    action offer%[1]d when seen%[1]d < Limit { send Offer%[1]d(seen%[1]d + 1) to next(self) }
    on Offer%[1]d(value) { seen%[1]d = larger%[1]d(seen%[1]d, value) }
`, i)
	}
	return "param Limit = 3\n" + top.String() + "\nprocess Node[3] on ring {" + inside.String() + "}\n"
}

// typeInto edits the end of a spec in a new server, and returns the cells of its row.
func (r *row) typeInto(file string, hasTarget bool) []string {
	text, err := os.ReadFile(file)
	r.err = errors.Join(r.err, err)
	if r.err != nil {
		return nil
	}
	s, err := r.startServer(file)
	if err != nil {
		r.err = err
		return nil
	}
	defer s.stop()
	cells, slowest := []string{humanize.Bytes(uint64(len(text)))}, 0.0
	for _, edit := range []struct {
		line  string
		wrong bool
	}{{"const Typed = %d", false}, {"const Typed = Unknown%d", true}, {"const Typed = (%d + ", true}} {
		m := r.median(func(i int) error { return s.edit(string(text)+fmt.Sprintf(edit.line, i), edit.wrong) })
		cells, slowest = append(cells, milliseconds(m)), max(slowest, m.seconds)
	}
	lastLine := strings.Count(string(text), "\n")
	completion := r.median(func(int) error { return s.complete(lastLine) })
	judged := ratio(slowest, 0.05)
	if hasTarget {
		judged = atMost(1).judge(slowest / 0.05)
	}
	return append(cells, milliseconds(completion), judged)
}

func milliseconds(m measure) string { return fmt.Sprintf("%.1f ms", m.seconds*1000) }

func (r *row) median(keystroke func(int) error) measure {
	return r.take(func() (measure, error) {
		seconds := make([]float64, keystrokes)
		for i := range seconds {
			began := time.Now()
			if err := keystroke(i); err != nil {
				return measure{}, err
			}
			seconds[i] = time.Since(began).Seconds()
		}
		slices.Sort(seconds)
		return measure{seconds: seconds[keystrokes/2]}, nil
	})
}

type jsonObject = map[string]any

// A session is a running mc lsp with one open document.
type session struct {
	ctx      context.Context
	conn     *jsonrpc2.Conn
	process  *exec.Cmd
	document jsonObject
	// published delivers the number of diagnostics, each time that the server sends some.
	published chan int
}

func (b *bench) startServer(file string) (*session, error) {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	s := &session{ctx: b.ctx, document: jsonObject{"uri": uri.String()}, published: make(chan int, 1)}
	s.process = exec.CommandContext(b.ctx, filepath.Join(b.work, "mc"), "lsp")
	in, inErr := s.process.StdinPipe()
	out, outErr := s.process.StdoutPipe()
	if err := errors.Join(inErr, outErr, s.process.Start()); err != nil {
		return nil, err
	}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	s.conn = jsonrpc2.NewConn(b.ctx, jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), s)
	err := errors.Join(
		s.conn.Call(s.ctx, "initialize", jsonObject{}, nil),
		s.conn.Notify(s.ctx, "textDocument/didOpen", jsonObject{"textDocument": s.document}),
		s.await(false),
	)
	if err != nil {
		s.stop()
	}
	return s, err
}

func (s *session) stop() {
	_ = s.conn.Close() // the server ends with its input
	_ = s.process.Wait()
}

func (s *session) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params struct{ Diagnostics []struct{} }
	if request.Method == "textDocument/publishDiagnostics" && json.Unmarshal(*request.Params, &params) == nil {
		s.published <- len(params.Diagnostics)
	}
}

func (s *session) edit(text string, wrong bool) error {
	params := jsonObject{"textDocument": s.document, "contentChanges": []jsonObject{{"text": text}}}
	return errors.Join(s.conn.Notify(s.ctx, "textDocument/didChange", params), s.await(wrong))
}

// await waits for diagnostics. There must be some if the text is wrong, and otherwise none.
func (s *session) await(wrong bool) error {
	select {
	case n := <-s.published:
		if wrong != (n > 0) {
			return fmt.Errorf("the server reported %d errors", n)
		}
		return nil
	case <-s.conn.DisconnectNotify():
		return errors.New("the server ended")
	}
}

// complete asks what may follow at the end of a line.
func (s *session) complete(line int) error {
	var list struct{ Items []struct{} }
	params := jsonObject{"textDocument": s.document, "position": jsonObject{"line": line, "character": math.MaxInt32}}
	if err := s.conn.Call(s.ctx, "textDocument/completion", params, &list); err != nil || len(list.Items) > 0 {
		return err
	}
	return errors.New("the server offered no completions")
}
