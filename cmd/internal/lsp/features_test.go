package lsp_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"
	"golang.org/x/text/encoding/unicode"

	"github.com/mc/mc/cmd/internal/lsp"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/specs"
)

// Its lines have characters of two, three and four bytes before the places that matter.
const counter = `const Sign = "é€😀"; var café: 0..3 = 0
// Counts <b>up</b>.
def 𝛼(n: int) = (n + 1) % 4
action step when Sign != "😀" { café = 𝛼(café) }
`

// spellings runs a test on a text as various editors save it.
func spellings(t *testing.T, test func(e *editor, spell func(string) string)) {
	for name, spell := range map[string]func(string) string{
		"plain":           strings.Clone,
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"byte order mark": func(text string) string { return "\ufeff" + text },
		"decomposed":      strings.NewReplacer("é€", "e\u0301€").Replace,
		"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		t.Run(name, func(t *testing.T) { test(start(t, lsp.Options{}), spell) })
	}
}

func TestAnErrorIsShownAndRepaired(t *testing.T) {
	spellings(t, func(e *editor, spell func(string) string) {
		text := spell(strings.Replace(counter, "(café)", "(cafée)", 1))
		e.open("a.mc", text)
		found := e.diagnostics("a.mc")
		if len(found) != 1 || covered(text, found[0].Range) != "cafée" {
			e.Fatalf("got %+v", found)
		}
		lineStart := protocol.Position{Line: found[0].Range.Start.Line}
		for _, params := range []object{
			{"range": found[0].Range, "context": object{}},
			{"range": protocol.Range{Start: lineStart, End: lineStart}, "context": object{"diagnostics": found}},
		} {
			params["textDocument"] = object{"uri": root + "a.mc"}
			fixes := ask[[]protocol.CodeAction](e, "textDocument/codeAction", params)
			if len(fixes) == 0 || apply(text, fixes[0].Edit.Changes[root+"a.mc"]) != spell(counter) {
				e.Fatalf("got %+v", fixes)
			}
		}
		e.change("a.mc", spell(counter))
		if found := e.diagnostics("a.mc"); len(found) > 0 {
			e.Errorf("after the repair: %+v", found)
		}
	})
}

func TestQueriesCountUTF16(t *testing.T) {
	spellings(t, func(e *editor, spell func(string) string) {
		text := spell(counter)
		e.open("a.mc", text)

		hover := ask[struct {
			Contents protocol.MarkupContent
			Range    protocol.Range
		}](e, "textDocument/hover", e.at("a.mc", "𝛼(café"))
		const shown = "```mc\n// Counts <b>up</b>.\ndef 𝛼("
		if !strings.HasPrefix(hover.Contents.Value, shown) || covered(text, hover.Range) != "𝛼" {
			e.Errorf("hover: %+v", hover)
		}

		definition := ask[protocol.Location](e, "textDocument/definition", e.at("a.mc", "café)"))
		if definition.URI != root+"a.mc" || definition.Range.Start != e.at("a.mc", "café:")["position"] {
			e.Errorf("definition: %+v", definition)
		}

		for declaration, want := range map[bool]int{true: 3, false: 2} {
			params := with(e.at("a.mc", "café)"), "context", object{"includeDeclaration": declaration})
			if found := ask[[]protocol.Location](e, "textDocument/references", params); len(found) != want {
				e.Errorf("references: %+v, want %d", found, want)
			}
		}
		if found := ask[[]object](e, "textDocument/documentHighlight", e.at("a.mc", "café)")); len(found) != 3 {
			e.Errorf("highlights: %+v", found)
		}

		type item struct{ TextEdit protocol.TextEdit }
		list := ask[struct{ Items []item }](e, "textDocument/completion", e.at("a.mc", ") }"))
		offers := func(i item) bool { return i.TextEdit.NewText == "café" && covered(text, i.TextEdit.Range) == "café" }
		if !slices.ContainsFunc(list.Items, offers) {
			e.Errorf("completion: %+v", list)
		}

		var names []string
		for _, symbol := range ask[[]protocol.DocumentSymbol](e, "textDocument/documentSymbol", document("a.mc")) {
			names = append(names, covered(text, symbol.SelectionRange))
		}
		if !slices.Equal(names, []string{"Sign", "café", "𝛼", "step"}) {
			e.Errorf("outline: %q", names)
		}

		name := ask[protocol.Range](e, "textDocument/prepareRename", e.at("a.mc", "café)"))
		edit := ask[protocol.WorkspaceEdit](e, "textDocument/rename", with(e.at("a.mc", "café)"), "newName", "thé"))
		renamed := apply(text, edit.Changes[root+"a.mc"])
		if covered(text, name) != "café" || renamed != strings.ReplaceAll(text, "café", "thé") {
			e.Errorf("rename: %+v, and %s", name, renamed)
		}
	})
}

func TestFormattingKeepsTheKindOfLineEnd(t *testing.T) {
	messy := strings.NewReplacer(" = ", "=", "{ ", "{\n\n").Replace(counter)
	want, err := lang.Format("a.mc", []byte(messy))
	if err != nil {
		t.Fatal(err)
	}
	spellings(t, func(e *editor, spell func(string) string) {
		text := spell(messy)
		e.open("a.mc", text)
		got := apply(text, ask[[]protocol.TextEdit](e, "textDocument/formatting", document("a.mc")))
		if got != strings.ReplaceAll(string(want), "\n", lineEnd.FindString(text)) {
			e.Errorf("got %q", got)
		}
		for _, untouched := range []string{got, text + "\nvar ("} {
			e.change("a.mc", untouched)
			if edits := ask[[]protocol.TextEdit](e, "textDocument/formatting", document("a.mc")); len(edits) > 0 {
				e.Errorf("%q got %+v", untouched, edits)
			}
		}
	})
}

const (
	library  = "const Most = 3\n"
	importer = "import \"lib.mc\"\nvar x: 0..Most = 0\naction up { x = Most }\ninvariant fits: x <= Most\n"
)

func TestAnImporterFollowsTheBufferOfItsImport(t *testing.T) {
	e := start(t, lsp.Options{Files: filesOf(map[string]string{"lib.mc": library})})
	e.open("a.mc", importer)
	if found := e.diagnostics("a.mc"); len(found) > 0 {
		t.Fatalf("got %+v", found)
	}
	e.open("lib.mc", library)
	const broken = "\nconst Most = Nothing\n"
	e.change("lib.mc", broken)
	found := e.diagnostics("a.mc")
	if len(found) != 1 || found[0].Range.Start.Line != 0 || strings.Contains(found[0].Message, folder) {
		t.Fatalf("got %+v", found)
	}
	cause := found[0].RelatedInformation[0].Location
	if cause.URI != root+"lib.mc" || covered(broken, cause.Range) != "Nothing" {
		t.Errorf("the cause is %+v", cause)
	}
	e.tell("textDocument/didClose", document("lib.mc"))
	if found := e.diagnostics("a.mc"); len(found) > 0 {
		t.Errorf("after the edit was discarded: %+v", found)
	}
}

func TestAFileMayUseTheNamesOfItsImporter(t *testing.T) {
	const host = "import \"lib/twice.mc\"\nparam N = 2\n"
	e := start(t, lsp.Options{Files: filesOf(map[string]string{"a.mc": host})})
	e.open("lib/twice.mc", "const Twice = 2 * N\n")
	if found := e.diagnostics("lib/twice.mc"); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
	e.open("a.mc", strings.Replace(host, "N", "M", 1))
	if found := e.diagnostics("lib/twice.mc"); len(found) != 1 {
		t.Errorf("without the importer's parameter: %+v", found)
	}
}

func TestRenameReachesFilesThatAreNotOpen(t *testing.T) {
	const nested = "import \"../lib.mc\"; const Sign = \"😀\"; const Twice = 2 * Most\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(nested)
	e := start(t, lsp.Options{Files: filesOf(map[string]string{
		"lib.mc": "\ufeff" + library, "sub/marked.mc": "\ufeff" + nested, "sub/wide #1.mc": wide,
		"stranger.mc": library, ".git/old.mc": nested,
	})})
	e.open("a.mc", importer)
	edit := ask[protocol.WorkspaceEdit](e, "textDocument/rename", with(e.at("a.mc", "Most"), "newName", "Top"))
	// An editor shows each of them in UTF-8, without the mark.
	shown := map[string]string{
		"a.mc": importer, "lib.mc": library, "sub/marked.mc": nested, "sub/wide%20%231.mc": nested,
	}
	for name, text := range shown {
		if got := apply(text, edit.Changes[root+name]); got != strings.ReplaceAll(text, "Most", "Top") {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if len(edit.Changes) != len(shown) {
		t.Errorf("got %+v", edit.Changes)
	}
}

func TestReadOnlyFilesAreShownButNotEdited(t *testing.T) {
	files := filesOf(map[string]string{"lib.mc": library, "a.mc": importer})
	e := start(t, lsp.Options{Files: files, ReadOnly: func(name string) bool { return files[name] != nil }})
	e.open("a.mc", importer)
	definition := ask[protocol.Location](e, "textDocument/definition", e.at("a.mc", "Most"))
	if definition.URI != root+"lib.mc" || covered(library, definition.Range) != "Most" {
		t.Errorf("got %+v", definition)
	}
	refusal := e.refusal("textDocument/rename", with(e.at("a.mc", "Most"), "newName", "Top"))
	if !strings.Contains(refusal.Message, "lib.mc") {
		t.Errorf("got %v", refusal)
	}
	edit := ask[protocol.WorkspaceEdit](e, "textDocument/rename", with(e.at("a.mc", "x:"), "newName", "y"))
	if len(edit.Changes[root+"a.mc"]) != 3 {
		t.Errorf("in the open copy of a read-only file: %+v", edit)
	}
}

func TestAllSpellingsOfAURIAreOneFile(t *testing.T) {
	for lib, main := range map[string]string{
		"file:///c%3A/a%20%c3%a9/lib.mc": "file:///C:/a é/a.mc",
		"file://localhost/x/./lib.mc":    "file:/x/a.mc",
	} {
		e := start(t, lsp.Options{})
		e.tell("textDocument/didOpen", object{"textDocument": object{"uri": lib, "text": library}})
		e.tell("textDocument/didOpen", object{"textDocument": object{"uri": main, "text": importer}})
		params := object{"textDocument": object{"uri": main}, "position": object{"line": 1, "character": 11}}
		if got := ask[protocol.Location](e, "textDocument/definition", params); got.URI != lib {
			t.Errorf("got %q, want %q", got.URI, lib)
		}
	}
}

func TestADocumentThatIsNoFileIsServed(t *testing.T) {
	e := start(t, lsp.Options{Files: filesOf(map[string]string{"lib.mc": library})})
	for _, uri := range []string{"untitled:Untitled-1", "git:/my%20sp%C3%A9cs/a.mc?ref", "%"} {
		e.tell("textDocument/didOpen", object{"textDocument": object{"uri": uri, "text": importer}})
		if got := <-e.published; got.URI != uri || !strings.Contains(got.Diagnostics[0].Message, "lib.mc") {
			t.Errorf("got %+v", got)
		}
	}
}

// Package analysis tries every prefix. This test is about the answers' way through the protocol.
func TestPrefixesOfTheCatalogueGetAnswers(t *testing.T) {
	catalogue := map[string]string{}
	names, _ := fs.Glob(specs.FS, "*/*.mc")
	for _, name := range names {
		text, _ := fs.ReadFile(specs.FS, name)
		catalogue[name] = string(text)
	}
	e := start(t, lsp.Options{Files: filesOf(catalogue)})
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		whole := []rune(catalogue[name])
		e.open(name, string(whole))
		if found := e.diagnostics(name); len(found) > 0 {
			t.Errorf("%s: %+v", name, found)
		}
		prefix := string(whole[:random.IntN(len(whole))])
		e.change(name, prefix)
		e.diagnostics(name)
		params := with(document(name), "position", endOf(prefix))
		params["range"] = protocol.Range{End: endOf(prefix)}
		for _, method := range []string{"hover", "completion", "definition", "codeAction", "formatting"} {
			ask[any](e, "textDocument/"+method, params)
		}
		checkOutline(t, prefix, ask[[]protocol.DocumentSymbol](e, "textDocument/documentSymbol", params))
		e.tell("textDocument/didClose", document(name))
	}
}

// checkOutline asks what VS Code does before it shows an outline.
func checkOutline(t *testing.T, text string, symbols []protocol.DocumentSymbol) {
	for _, s := range symbols {
		var order []string
		name := s.SelectionRange
		for _, p := range []protocol.Position{s.Range.Start, name.Start, name.End, s.Range.End} {
			order = append(order, fmt.Sprintf("%06d:%06d", p.Line, p.Character))
		}
		if s.Name == "" || s.Kind == 0 || !slices.IsSorted(order) {
			t.Errorf("%+v in\n%s", s, text)
		}
		checkOutline(t, text, s.Children)
	}
}
