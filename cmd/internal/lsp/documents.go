package lsp

import (
	"context"
	"slices"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// A document is a text that is open in the editor.
type document struct {
	uri     protocol.DocumentUri
	name    string
	version int32
	content string

	// snapshot is nil from any change to the text or an import, until it is next needed.
	snapshot *snapshot
	// marks are the verdicts of a check of the snapshot. They never outlive it.
	marks []Mark
	// unsaved has the imports behind the marks that the editor has otherwise than the disk.
	unsaved []string
	// published says that the editor has the diagnostics of the snapshot, with the marks.
	published bool
}

func (s *server) document(uri protocol.DocumentUri) (*document, error) {
	d := s.workspace.open[nameOf(uri)]
	if d == nil {
		return nil, refusal(jsonrpc2.CodeInvalidParams, "the document %q is not open", uri)
	}
	return d, nil
}

func (s *server) didOpen(ctx context.Context, params protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	if item.URI == "" {
		return refusal(jsonrpc2.CodeInvalidParams, "the document has no uri")
	}
	name := nameOf(item.URI)
	if earlier := s.workspace.open[name]; earlier != nil {
		s.invalidate(ctx, earlier)
	}
	s.workspace.open[name] = &document{uri: item.URI, name: name, version: item.Version, content: item.Text}
	s.noticeChanges(ctx, s.users(name)...)
	return nil
}

func (s *server) didChange(ctx context.Context, params protocol.DidChangeTextDocumentParams) error {
	d, err := s.document(params.TextDocument.URI)
	if err != nil {
		return err
	}
	d.version = params.TextDocument.Version
	s.invalidate(ctx, d)
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case protocol.TextDocumentContentChangeEventWhole:
			d.content = change.Text
		case protocol.TextDocumentContentChangeEvent: // not asked for, but some editors send no other kind
			before := newText(d.content)
			start, end := before.offset(change.Range.Start), before.offset(change.Range.End)
			d.content = d.content[:min(start, end)] + change.Text + d.content[max(start, end):]
		}
	}
	s.noticeChanges(ctx, s.users(d.name)...)
	return nil
}

// didSave asks for a check of the document, and then of the open ones that import it.
func (s *server) didSave(ctx context.Context, params protocol.DidSaveTextDocumentParams) error {
	saved, err := s.document(params.TextDocument.URI)
	if err != nil {
		return err
	}
	for _, d := range append([]*document{saved}, s.workspace.documents()...) {
		snapshot, err := s.snapshotOf(ctx, d)
		if err == nil && snapshot.uses(saved.name) && snapshot.worthChecking() {
			s.checks.request(d)
		}
	}
	return nil
}

func (s *server) didClose(ctx context.Context, params protocol.DidCloseTextDocumentParams) error {
	d, err := s.document(params.TextDocument.URI)
	if err != nil {
		return err
	}
	s.checks.cancel(d)
	delete(s.workspace.open, d.name)
	s.notify(ctx, protocol.ServerTextDocumentPublishDiagnostics,
		protocol.PublishDiagnosticsParams{URI: d.uri, Diagnostics: []protocol.Diagnostic{}})
	s.noticeChanges(ctx, s.users(d.name)...)
	return nil
}

// users returns the documents whose snapshots depend on a file.
func (s *server) users(name string) (users []*document) {
	for _, d := range s.workspace.documents() {
		if d.snapshot != nil && d.snapshot.uses(name) {
			users = append(users, d)
		}
	}
	return users
}

// noticeChanges invalidates those of some documents whose files no longer read as they did.
// The marks of the others are published again if an open import has come to match the disk, or ceased to.
func (s *server) noticeChanges(ctx context.Context, documents ...*document) {
	for _, d := range documents {
		if d.snapshot != nil && !d.snapshot.current() {
			s.invalidate(ctx, d)
		}
		if len(d.marks) > 0 {
			if unsaved := d.snapshot.unsavedImports(); !slices.Equal(unsaved, d.unsaved) {
				d.unsaved, d.published = unsaved, false
			}
		}
	}
}

// invalidate drops all that was worked out for a document. Verdicts are taken back at once,
// without waiting for the next analysis.
func (s *server) invalidate(ctx context.Context, d *document) {
	s.checks.cancel(d)
	if len(d.marks) > 0 {
		s.publish(ctx, d, nil) // a document with marks has no errors
	}
	d.snapshot, d.marks, d.unsaved, d.published = nil, nil, nil, false
}

// snapshotOf returns the analysis of a document and its imports as they are now.
func (s *server) snapshotOf(ctx context.Context, d *document) (*snapshot, error) {
	s.noticeChanges(ctx, d)
	if d.snapshot == nil {
		// A file that uses the names of an importer is analysed as part of one that is near. Later
		// queries get no specs to search, or the document would come to depend on all of them.
		analysed := false
		var near []string
		snapshot, err := s.workspace.analyse(d.name, func() []string {
			if analysed {
				return nil
			}
			near = s.workspace.specsNear(d.name)
			return near
		})
		analysed = true
		if err != nil {
			return nil, err
		}
		snapshot.near = near
		d.snapshot, d.published = snapshot, false
	}
	return d.snapshot, nil
}

// analysed is snapshotOf for the document that a request names.
func (s *server) analysed(ctx context.Context, id protocol.TextDocumentIdentifier) (*snapshot, error) {
	d, err := s.document(id.URI)
	if err != nil {
		return nil, err
	}
	return s.snapshotOf(ctx, d)
}
