package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mc/mc/cmd/internal/notices"
)

const module = "github.com/mc/mc"

// build makes the site in a temporary folder, and leaves the repository as it is.
func build(ctx context.Context) (_ *site, err error) {
	if _, err := exec.LookPath("npm"); err != nil {
		return nil, errors.New("npm is not on the PATH; install Node.js 20 or later, which comes with it")
	}
	root, err := output(ctx, "", nil, "go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return nil, fmt.Errorf("run this command inside mc's repository: %w", err)
	}
	stage, err := os.MkdirTemp("", "mc-playground")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	var program, programNotices []byte
	var page *bundle
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { program, err = compileWorker(ctx, stage); return err })
	group.Go(func() (err error) { programNotices, err = notices.OfProgram(wasmEnv, workerPackage); return err })
	group.Go(func() (err error) { page, err = bundlePage(ctx, root, stage); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	page.files[programFile] = program
	page.files[notices.File] = append(programNotices, page.notices...)
	viewer, err := viewerHash()
	if err != nil {
		return nil, err
	}
	index := bytes.ReplaceAll(page.files[indexFile], []byte(viewerMark), []byte(viewer))
	delete(page.files, indexFile)
	return &site{index: index, assets: page.files}, nil
}

// output runs a program in a folder, and returns what it prints, trimmed.
func output(ctx context.Context, dir string, env []string, program string, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), env...), &complaint
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSpace(string(text)), nil
}
