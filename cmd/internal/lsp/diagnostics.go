package lsp

import (
	"context"
	"path"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/model/lang/analysis"
)

// The sources of diagnostics. Editors show them, and can filter by them.
const (
	errorSource   = "mc"
	verdictSource = "mc check"
)

// refreshOne publishes the diagnostics of one document that needs it, and reports whether there was one.
func (s *server) refreshOne(ctx context.Context) bool {
	for _, d := range s.workspace.documents() {
		if d.published {
			continue
		}
		var diagnostics []protocol.Diagnostic
		err := survive(func() error {
			snapshot, err := s.snapshotOf(ctx, d)
			if err == nil {
				diagnostics = snapshot.diagnostics(d.marks, d.unsaved)
			}
			return err
		})
		if err != nil {
			diagnostics = []protocol.Diagnostic{
				{Severity: new(protocol.DiagnosticSeverityError), Source: new(errorSource), Message: err.Error()},
			}
		}
		s.publish(ctx, d, diagnostics)
		d.published = true
		return true
	}
	return false
}

func (s *server) publish(ctx context.Context, d *document, diagnostics []protocol.Diagnostic) {
	if diagnostics == nil {
		diagnostics = []protocol.Diagnostic{} // editors refuse null
	}
	params := protocol.PublishDiagnosticsParams{URI: d.uri, Diagnostics: diagnostics}
	if d.version >= 0 {
		params.Version = new(uint32(d.version))
	}
	s.notify(ctx, protocol.ServerTextDocumentPublishDiagnostics, params)
}

// diagnostics returns the errors and the marks. Verdicts are diagnostics too, since every editor shows those.
func (s *snapshot) diagnostics(marks []Mark, unsaved []string) (all []protocol.Diagnostic) {
	for _, problem := range s.Diagnostics() {
		all = append(all, s.errorDiagnostic(problem))
	}
	for _, mark := range marks {
		mark = mark.withUnsaved(unsaved)
		place, cause := s.Place(mark.At)
		found := analysis.Diagnostic{Range: place, Message: mark.Message, Cause: cause}
		all = append(all, s.diagnostic(found, verdictSource, severities[mark.Level]))
	}
	return all
}

// Information is the lowest severity that VS Code underlines and lists.
var severities = map[Level]protocol.DiagnosticSeverity{
	Doubtful: protocol.DiagnosticSeverityWarning,
	Good:     protocol.DiagnosticSeverityInformation,
	Bad:      protocol.DiagnosticSeverityError,
}

func (s *snapshot) errorDiagnostic(problem analysis.Diagnostic) protocol.Diagnostic {
	return s.diagnostic(problem, errorSource, protocol.DiagnosticSeverityError)
}

func (s *snapshot) diagnostic(
	found analysis.Diagnostic, source string, severity protocol.DiagnosticSeverity,
) protocol.Diagnostic {
	diagnostic := protocol.Diagnostic{
		Range: s.rangeOf(found.Range), Severity: &severity, Source: &source, Message: s.shorten(found.Message),
	}
	if found.Cause != nil {
		diagnostic.RelatedInformation = []protocol.DiagnosticRelatedInformation{
			{Location: s.location(*found.Cause), Message: "in the imported file"},
		}
	}
	return diagnostic
}

// shorten makes the files in a message relative to the document's folder.
func (s *snapshot) shorten(message string) string {
	folder := path.Dir(s.name)
	if len(folder) == 1 { // "/" or "."
		return message
	}
	return strings.ReplaceAll(message, folder+"/", "")
}
