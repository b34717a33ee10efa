// Worker is mc as the playground runs it: a WebAssembly program in a Web Worker. It talks to the page through
// two message ports, which cmd/playground/engine/worker.ts leaves in a global.
package main

import (
	"context"
	"log"
	"runtime/debug"
	"syscall/js"

	"github.com/mc/mc/cmd/internal/lsp"
	"github.com/mc/mc/cmd/playground/internal/service"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/specs"
)

func main() {
	// The collector shares the only thread, so it should run seldom, until memory gets short.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(memory.AddressSpace() * 3 / 2)

	ports := js.Global().Get("ports")
	go serveEditor(openPort(ports.Get("languageServer")))
	log.Fatal(service.Serve(context.Background(), openPort(ports.Get("service"))))
}

// serveEditor ends the program when the editor is done, and the page then starts another if it needs one.
func serveEditor(transport lsp.Transport) {
	options := lsp.Options{Files: specs.FS, ReadOnly: func(string) bool { return true }}
	log.Fatal(lsp.Serve(context.Background(), transport, options))
}
