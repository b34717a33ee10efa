package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"github.com/mc/mc/cmd/playground/internal/jumps"
)

const (
	workerPackage = module + "/cmd/playground/worker"
	// The page unpacks the program itself, because many hosts do not compress WebAssembly. Zstandard makes it
	// a sixth smaller than gzip does. A name that ends in .zst would make some hosts label it as an encoding.
	programFile = "mc.wasm.bin"
	// largestWindow is how far back the page's decoder, fzstd, can refer.
	largestWindow = 1 << 25
)

var wasmEnv = []string{"GOOS=js", "GOARCH=wasm"}

// compileWorker returns mc as compressed WebAssembly.
func compileWorker(ctx context.Context, stage string) ([]byte, error) {
	path := filepath.Join(stage, "mc.wasm")
	_, err := output(ctx, "", wasmEnv, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, workerPackage)
	if err != nil {
		return nil, err
	}
	linked, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	program, err := jumps.Straighten(linked)
	if err != nil {
		return nil, err
	}
	packer, err := zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(largestWindow))
	if err != nil {
		return nil, err
	}
	return packer.EncodeAll(program, nil), nil
}
