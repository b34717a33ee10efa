package lsp

import (
	"context"
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/model/lang/analysis"
)

func (s *server) hover(ctx context.Context, params protocol.HoverParams) (*protocol.Hover, error) {
	snapshot, err := s.analysed(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	found, ok := snapshot.Hover(snapshot.offset(params.Position))
	if !ok {
		return nil, nil
	}
	contents := protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: codeBlock(found)}
	return &protocol.Hover{Contents: contents, Range: new(snapshot.rangeOf(found.Range))}, nil
}

// codeBlock shows a declaration under its comment. Inside the block no editor takes the comment for Markdown.
func codeBlock(hover analysis.Hover) string {
	var code strings.Builder
	for line := range strings.Lines(hover.Comment) {
		code.WriteString(strings.TrimSpace("// "+line) + "\n")
	}
	code.WriteString(hover.Declaration)
	fence := "```"
	for strings.Contains(code.String(), fence) {
		fence += fence
	}
	return fence + "mc\n" + code.String() + "\n" + fence
}

func (s *server) completion(ctx context.Context, params protocol.CompletionParams) (*protocol.CompletionList, error) {
	snapshot, err := s.analysed(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	word, found := snapshot.Complete(snapshot.offset(params.Position))
	replaced := snapshot.rangeOf(word)
	list := &protocol.CompletionList{Items: make([]protocol.CompletionItem, len(found))}
	for i, c := range found {
		list.Items[i] = protocol.CompletionItem{
			Label: c.Name, Kind: new(icons[c.Kind].completion), Detail: optional(c.Detail),
			SortText: new(fmt.Sprintf("%06d", i)), TextEdit: protocol.TextEdit{Range: replaced, NewText: c.Name},
		}
		if c.Comment != "" {
			list.Items[i].Documentation = protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: c.Comment}
		}
	}
	return list, nil
}

func (s *server) definition(ctx context.Context, params protocol.DefinitionParams) (*protocol.Location, error) {
	snapshot, err := s.analysed(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	found, ok := snapshot.Definition(snapshot.offset(params.Position))
	if !ok {
		return nil, nil
	}
	return new(snapshot.location(found)), nil
}

func (s *server) references(ctx context.Context, params protocol.ReferenceParams) ([]protocol.Location, error) {
	snapshot, err := s.withImporters(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	locations := []protocol.Location{}
	for i, found := range snapshot.References(snapshot.offset(params.Position)) {
		if i > 0 || params.Context.IncludeDeclaration {
			locations = append(locations, snapshot.location(found))
		}
	}
	return locations, nil
}

// withImporters is analysed for a query that searches the workspace. Its snapshot is not kept,
// or the document would seem to depend on every file that was searched.
func (s *server) withImporters(ctx context.Context, id protocol.TextDocumentIdentifier) (*snapshot, error) {
	d, err := s.document(id.URI)
	if err != nil {
		return nil, err
	}
	return s.workspace.analyse(d.name, func() []string {
		names, complete := s.workspace.specs(d.name)
		if !complete {
			s.notify(ctx, protocol.ServerWindowShowMessage, protocol.ShowMessageParams{
				Type: protocol.MessageTypeWarning,
				Message: fmt.Sprintf("mc searched only the first %d files of the workspace, and may have missed "+
					"specs that import this one; open a smaller folder", maxEntries),
			})
		}
		return names
	})
}

func (s *server) highlights(
	ctx context.Context, params protocol.DocumentHighlightParams,
) ([]protocol.DocumentHighlight, error) {
	snapshot, err := s.analysed(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	highlights := []protocol.DocumentHighlight{}
	for _, found := range snapshot.References(snapshot.offset(params.Position)) {
		if found.File == snapshot.name {
			highlights = append(highlights, protocol.DocumentHighlight{Range: snapshot.rangeOf(found.Range)})
		}
	}
	return highlights, nil
}

func (s *server) outline(ctx context.Context, params protocol.DocumentSymbolParams) ([]protocol.DocumentSymbol, error) {
	snapshot, err := s.analysed(ctx, params.TextDocument)
	if err != nil {
		return nil, err
	}
	return snapshot.symbols(snapshot.Outline()), nil
}

func (s *snapshot) symbols(outline []analysis.Symbol) []protocol.DocumentSymbol {
	symbols := []protocol.DocumentSymbol{}
	for _, symbol := range outline {
		// VS Code refuses the whole outline if one name is blank, as that of a test may be.
		if strings.TrimSpace(symbol.Name) == "" {
			symbol.Name = symbol.Kind.String()
		}
		symbols = append(symbols, protocol.DocumentSymbol{
			Name: symbol.Name, Detail: optional(symbol.Detail), Kind: icons[symbol.Kind].symbol,
			Range: s.rangeOf(symbol.Range), SelectionRange: s.rangeOf(symbol.NameRange),
			Children: s.symbols(symbol.Children),
		})
	}
	return symbols
}

// icons has the protocol's nearest kinds, from which editors choose an icon.
var icons = map[analysis.Kind]struct {
	completion protocol.CompletionItemKind
	symbol     protocol.SymbolKind
}{
	analysis.Keyword:  {protocol.CompletionItemKindKeyword, protocol.SymbolKindKey},
	analysis.Builtin:  {protocol.CompletionItemKindFunction, protocol.SymbolKindFunction},
	analysis.Module:   {protocol.CompletionItemKindModule, protocol.SymbolKindModule},
	analysis.Param:    {protocol.CompletionItemKindConstant, protocol.SymbolKindConstant},
	analysis.Const:    {protocol.CompletionItemKindConstant, protocol.SymbolKindConstant},
	analysis.Var:      {protocol.CompletionItemKindVariable, protocol.SymbolKindVariable},
	analysis.Type:     {protocol.CompletionItemKindStruct, protocol.SymbolKindStruct},
	analysis.Def:      {protocol.CompletionItemKindFunction, protocol.SymbolKindFunction},
	analysis.Proc:     {protocol.CompletionItemKindFunction, protocol.SymbolKindFunction},
	analysis.Message:  {protocol.CompletionItemKindEvent, protocol.SymbolKindEvent},
	analysis.Process:  {protocol.CompletionItemKindClass, protocol.SymbolKindClass},
	analysis.Object:   {protocol.CompletionItemKindInterface, protocol.SymbolKindInterface},
	analysis.Op:       {protocol.CompletionItemKindMethod, protocol.SymbolKindMethod},
	analysis.Action:   {protocol.CompletionItemKindMethod, protocol.SymbolKindMethod},
	analysis.Handler:  {protocol.CompletionItemKindMethod, protocol.SymbolKindMethod},
	analysis.Property: {protocol.CompletionItemKindProperty, protocol.SymbolKindProperty},
	analysis.Test:     {protocol.CompletionItemKindText, protocol.SymbolKindString},
	analysis.Member:   {protocol.CompletionItemKindEnumMember, protocol.SymbolKindEnumMember},
	analysis.Field:    {protocol.CompletionItemKindField, protocol.SymbolKindField},
	analysis.Local:    {protocol.CompletionItemKindVariable, protocol.SymbolKindVariable},
}
