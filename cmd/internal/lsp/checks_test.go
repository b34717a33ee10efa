package lsp_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/cmd/internal/lsp"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

// A pendingCheck is a call of the Checker, which returns when the test sends it marks.
type pendingCheck struct {
	ctx   context.Context
	spec  *lang.Spec
	marks chan []lsp.Mark
}

// succeed marks the name of the importer's invariant.
func (c pendingCheck) succeed() {
	at := system.Position{File: c.spec.Sources()[0].Name, Line: 4, Column: 11, EndLine: 4, EndColumn: 15}
	c.marks <- []lsp.Mark{{At: at, Level: lsp.Good, Message: "fits holds"}}
}

// A saved is an editor that has just saved the importer, whose import is on disk.
type saved struct {
	*editor
	libraryPath string
	checks      chan pendingCheck
}

func save(t *testing.T) saved {
	top := t.TempDir()
	s := saved{libraryPath: filepath.Join(top, folder, "lib.mc"), checks: make(chan pendingCheck)}
	if err := os.CopyFS(top, filesOf(map[string]string{"lib.mc": library})); err != nil {
		t.Fatal(err)
	}
	s.editor = start(t, lsp.Options{Files: os.DirFS(top), Check: func(ctx context.Context, spec *lang.Spec) []lsp.Mark {
		check := pendingCheck{ctx, spec, make(chan []lsp.Mark)}
		s.checks <- check
		return <-check.marks
	}})
	s.open("a.mc", importer)
	s.diagnostics("a.mc")
	s.tell("textDocument/didSave", document("a.mc"))
	return s
}

// The edits leave the spec without errors.
var edits = map[string]func(saved){
	"the text":                func(s saved) { s.change("a.mc", importer+"\n") },
	"the buffer of an import": func(s saved) { s.open("lib.mc", library); s.change("lib.mc", "const Most = 4\n") },
	"an import on disk": func(s saved) {
		// The size stays, and so may the time of modification.
		file, err := os.OpenFile(s.libraryPath, os.O_WRONLY, 0)
		if err != nil {
			s.Fatal(err)
		}
		defer func() { _ = file.Close() }()
		if _, err := file.WriteString("const Most = 4"); err != nil {
			s.Fatal(err)
		}
	},
}

func TestAVerdictGoesWithAnyEdit(t *testing.T) {
	for name, edit := range edits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := save(t)
			(<-s.checks).succeed()
			found := s.diagnostics("a.mc")
			if len(found) != 1 || covered(importer, found[0].Range) != "fits" ||
				*found[0].Severity != protocol.DiagnosticSeverityInformation {
				t.Fatalf("got %+v", found)
			}
			edit(s)
			if found := s.diagnostics("a.mc"); len(found) > 0 {
				t.Errorf("after the edit: %+v", found)
			}
		})
	}
}

func TestAVerdictOnAnEarlierTextIsNeverShown(t *testing.T) {
	for name, edit := range edits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := save(t)
			first := <-s.checks
			// The server answers while the check runs.
			ask[object](s.editor, "textDocument/hover", s.at("a.mc", "Most"))
			edit(s)
			_ = s.refusal("no/such/method", nil) // so the edit has been received
			first.succeed()
			<-first.ctx.Done()
			s.tell("textDocument/didSave", document("a.mc"))
			(<-s.checks).marks <- []lsp.Mark{{Level: lsp.Bad, Message: "the second check"}}
			var found []protocol.Diagnostic
			for len(found) == 0 {
				found = s.diagnostics("a.mc")
			}
			if !strings.HasSuffix(found[0].Message, "the second check") {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestSavingAnImportChecksItsImportersWithTheBuffers(t *testing.T) {
	s := save(t)
	(<-s.checks).succeed()
	s.open("lib.mc", "const Most = 4\n")
	s.tell("textDocument/didSave", document("lib.mc"))
	// The import has only definitions, so it is not checked itself.
	check := <-s.checks
	sources := check.spec.Sources()
	if !strings.HasSuffix(sources[0].Name, "a.mc") || sources[1].Text != "const Most = 4\n" {
		t.Errorf("got %+v", sources)
	}
	check.marks <- nil
}

func TestAPanicOfTheCheckIsShown(t *testing.T) {
	e := start(t, lsp.Options{Check: func(context.Context, *lang.Spec) []lsp.Mark { panic("broken") }})
	e.open("a.mc", counter)
	e.diagnostics("a.mc")
	e.tell("textDocument/didSave", document("a.mc"))
	if found := e.diagnostics("a.mc"); len(found) != 1 || !strings.Contains(found[0].Message, "bug in mc: broken") {
		t.Errorf("got %+v", found)
	}
}

func TestAVerdictSaysWhenAnImportDiffersFromItsFile(t *testing.T) {
	s := save(t)
	check := <-s.checks
	s.open("lib.mc", library)
	check.succeed()
	for _, step := range []struct {
		onDisk, message string
		severity        protocol.DiagnosticSeverity
	}{
		{library, "fits holds", protocol.DiagnosticSeverityInformation},
		{"const Most = 0\n", "with the unsaved text of lib.mc: fits holds", protocol.DiagnosticSeverityWarning},
		{"\ufeff" + library + "\r\n", "fits holds", protocol.DiagnosticSeverityInformation},
	} {
		if step.onDisk != library {
			if err := os.WriteFile(s.libraryPath, []byte(step.onDisk), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if found := s.diagnostics("a.mc"); len(found) != 1 || found[0].Message != step.message ||
			*found[0].Severity != step.severity {
			t.Fatalf("with %q on disk: got %+v", step.onDisk, found)
		}
	}
}

func TestANewImporterSuppliesTheNamesThatAFileLacks(t *testing.T) {
	e := start(t, lsp.Options{})
	e.open("lib.mc", "const Twice = 2 * N\n")
	if found := e.diagnostics("lib.mc"); len(found) != 1 {
		t.Fatalf("alone: got %+v", found)
	}
	e.open("a.mc", "import \"lib.mc\"\nparam N = 2\n")
	if found := e.diagnostics("lib.mc"); len(found) > 0 {
		t.Errorf("with the importer: got %+v", found)
	}
}
