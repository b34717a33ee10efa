// Command playground builds the playground, a static site on which mc runs in the browser.
// It needs Go, Node.js and npm. Run it inside the repository:
//
//	go run ./cmd/playground
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/pflag"
)

func main() {
	out := pflag.String("out", filepath.Join("dist", "playground"), "the `folder` for the site")
	address := pflag.String("serve", "", "then serve the site at this `address`, such as localhost:8080")
	pflag.Parse()
	if pflag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "playground: unexpected argument %q; name the folder with --out\n", pflag.Arg(0))
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, *out, *address); err != nil {
		fmt.Fprintln(os.Stderr, "playground:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, out, address string) error {
	// A folder that will be refused is refused before the slow part.
	if _, err := installedAssets(out); err != nil {
		return err
	}
	site, err := build(ctx)
	if err != nil {
		return err
	}
	if err := site.install(out); err != nil {
		return err
	}
	fmt.Printf("%s: %.1f MB\n", out, float64(site.size())/1e6)
	if address == "" {
		return nil
	}
	return serve(ctx, out, address)
}

func serve(ctx context.Context, folder, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; give --serve a free address, such as localhost:8080", err)
	}
	fmt.Printf("serving http://%s/ until Ctrl-C\n", listener.Addr())
	server := &http.Server{Handler: http.FileServer(http.Dir(folder))}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
