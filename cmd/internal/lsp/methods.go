package lsp

import (
	"context"
	"encoding/json"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// A handler serves one method. Its result is sent as JSON.
type handler func(s *server, ctx context.Context, params *json.RawMessage) (any, error)

var handlers = map[string]handler{
	protocol.MethodInitialize: request((*server).initialize),
	protocol.MethodShutdown:   (*server).shutdown,

	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidSave:                notification((*server).didSave),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),

	protocol.MethodTextDocumentHover:             request((*server).hover),
	protocol.MethodTextDocumentCompletion:        request((*server).completion),
	protocol.MethodTextDocumentDefinition:        request((*server).definition),
	protocol.MethodTextDocumentReferences:        request((*server).references),
	protocol.MethodTextDocumentDocumentHighlight: request((*server).highlights),
	protocol.MethodTextDocumentDocumentSymbol:    request((*server).outline),
	protocol.MethodTextDocumentCodeAction:        request((*server).quickFixes),
	protocol.MethodTextDocumentPrepareRename:     request((*server).prepareRename),
	protocol.MethodTextDocumentRename:            request((*server).rename),
	protocol.MethodTextDocumentFormatting:        request((*server).format),
}

func request[P, R any](answer func(*server, context.Context, P) (R, error)) handler {
	return func(s *server, ctx context.Context, raw *json.RawMessage) (any, error) {
		if raw == nil {
			return nil, refusal(jsonrpc2.CodeInvalidParams, "the params are missing")
		}
		var params P
		if err := json.Unmarshal(*raw, &params); err != nil {
			return nil, refusal(jsonrpc2.CodeInvalidParams, "bad params: %v", err)
		}
		return answer(s, ctx, params)
	}
}

func notification[P any](act func(*server, context.Context, P) error) handler {
	return request(func(s *server, ctx context.Context, params P) (any, error) { return nil, act(s, ctx, params) })
}

func (s *server) dispatch(ctx context.Context, m *message) (any, error) {
	serve, known := handlers[m.Method]
	switch initializes := m.Method == protocol.MethodInitialize; {
	case s.phase == uninitialized && !initializes:
		return nil, refusal(codeNotInitialized, `send "initialize" first`)
	case s.phase == shutDown:
		return nil, refusal(jsonrpc2.CodeInvalidRequest, `the server is shut down, and waits for "exit"`)
	case s.phase == running && initializes:
		return nil, refusal(jsonrpc2.CodeInvalidRequest, "the server is already initialized")
	case !known:
		return nil, refusal(jsonrpc2.CodeMethodNotFound, "there is no method %q", m.Method)
	case m.cancelled.Load():
		return nil, refusal(codeCancelled, "the request was cancelled")
	}
	return serve(s, ctx, m.Params)
}

// initializeParams leaves out the editor's capabilities. The server depends on none, and each
// version of the protocol gives some of them new types.
type initializeParams struct {
	RootURI          protocol.DocumentUri       `json:"rootUri"`
	WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
}

func (s *server) initialize(_ context.Context, params initializeParams) (protocol.InitializeResult, error) {
	s.phase = running
	if len(params.WorkspaceFolders) == 0 {
		params.WorkspaceFolders = []protocol.WorkspaceFolder{{URI: params.RootURI}}
	}
	s.workspace.changeFolders(protocol.WorkspaceFoldersChangeEvent{Added: params.WorkspaceFolders})
	return protocol.InitializeResult{
		ServerInfo: &protocol.InitializeResultServerInfo{Name: "mc", Version: optional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			// Specs are small, and with whole texts the server's copy cannot drift from the editor's.
			TextDocumentSync: protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: true,
			},
			HoverProvider:              true,
			CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{"."}},
			DefinitionProvider:         true,
			ReferencesProvider:         true,
			DocumentHighlightProvider:  true,
			DocumentSymbolProvider:     true,
			CodeActionProvider:         protocol.CodeActionOptions{CodeActionKinds: []string{quickFix}},
			RenameProvider:             protocol.RenameOptions{PrepareProvider: new(true)},
			DocumentFormattingProvider: true,
			Workspace: &protocol.ServerCapabilitiesWorkspace{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
					Supported: new(true), ChangeNotifications: &protocol.BoolOrString{Value: true},
				},
			},
		},
	}, nil
}

func (s *server) shutdown(context.Context, *json.RawMessage) (any, error) {
	s.phase = shutDown
	for _, d := range s.workspace.documents() {
		s.checks.cancel(d)
	}
	clear(s.workspace.open)
	return nil, nil
}

func (s *server) didChangeFolders(_ context.Context, params protocol.DidChangeWorkspaceFoldersParams) error {
	s.workspace.changeFolders(params.Event)
	return nil
}

// optional is nil for the empty string, which JSON then leaves out.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
