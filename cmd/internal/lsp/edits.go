package lsp

import (
	"context"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/model/lang/analysis"
)

const quickFix = protocol.CodeActionKindQuickFix

// quickFixes offers the repairs of the errors that touch a range, or that the editor lists. Neovim
// lists those of the cursor's line.
func (s *server) quickFixes(ctx context.Context, params protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	snapshot, err := s.analysed(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	actions := []protocol.CodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, quickFix) {
		return actions, nil
	}
	start, end := snapshot.offset(params.Range.Start), snapshot.offset(params.Range.End)
	for _, problem := range snapshot.Diagnostics() {
		shown := snapshot.errorDiagnostic(problem)
		isShown := func(listed protocol.Diagnostic) bool { return listed.Range == shown.Range }
		touches := problem.Start <= end && start <= problem.End
		if !touches && !slices.ContainsFunc(params.Context.Diagnostics, isShown) {
			continue
		}
		for i, fix := range snapshot.Fixes(problem) {
			actions = append(actions, protocol.CodeAction{
				Title: fix.Title, Kind: new(quickFix), Diagnostics: []protocol.Diagnostic{shown},
				IsPreferred: new(i == 0), Edit: snapshot.workspaceEdit(fix.Edits),
			})
		}
	}
	return actions, nil
}

func (s *server) prepareRename(ctx context.Context, params protocol.PrepareRenameParams) (*protocol.Range, error) {
	snapshot, err := s.analysed(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	name, err := snapshot.Renamable(snapshot.offset(params.Position))
	if err != nil {
		return nil, refusal(codeRequestFailed, "%s", snapshot.shorten(err.Error()))
	}
	return new(snapshot.rangeOf(name)), nil
}

func (s *server) rename(ctx context.Context, params protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	snapshot, err := s.withImporters(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	edits, err := snapshot.Rename(snapshot.offset(params.Position), params.NewName)
	if err != nil {
		return nil, refusal(codeRequestFailed, "%s", snapshot.shorten(err.Error()))
	}
	return snapshot.workspaceEdit(edits), nil
}

func (s *snapshot) workspaceEdit(edits []analysis.Edit) *protocol.WorkspaceEdit {
	changes := map[protocol.DocumentUri][]protocol.TextEdit{}
	for _, edit := range edits {
		at := s.location(edit.Location)
		changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: edit.Text})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
