package lsp

import (
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/analysis"
)

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// format answers with small edits, so that the cursor keeps its place. The kind of line end is
// left to the editor. A text with a syntax error gets no edits: the error is shown already, and
// a refusal would interrupt each save of an editor that formats on saving.
func (s *server) format(_ context.Context, params protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	d, err := s.document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	edits := []protocol.TextEdit{}
	formatted, err := lang.Format(d.name, []byte(d.content))
	if err != nil {
		return edits, nil
	}
	// With LF line ends the text has the same positions, and no edit can split a CRLF.
	before, lineEnd := newText(toLF.Replace(d.content)), newText(d.content).lineEnd()
	for _, edit := range udiff.Strings(before.content, string(formatted)) {
		edits = append(edits, protocol.TextEdit{
			Range:   before.rangeOf(analysis.Range{Start: edit.Start, End: edit.End}),
			NewText: strings.ReplaceAll(edit.New, "\n", lineEnd),
		})
	}
	return edits, nil
}
