package main

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/mc/mc/cmd/internal/notices"
)

// sources are the patterns, from the top of the repository, of all that npm and esbuild read.
var sources = []string{
	"cmd/playground/package*.json",
	"cmd/playground/tsconfig.json",
	"cmd/playground/page/*.*",
	"cmd/playground/page/*/*.*",
	"cmd/playground/engine/*.ts",
	"editors/vscode/mc.tmLanguage.json",
}

// A bundle is the part of the site that is not written in Go.
type bundle struct {
	files   map[string][]byte // by name
	notices []byte            // of the npm packages in the files
}

// bundlePage copies the sources to a stage, installs the lock file's packages there, and bundles both.
func bundlePage(ctx context.Context, root, stage string) (*bundle, error) {
	if err := copySources(root, stage); err != nil {
		return nil, err
	}
	goRoot, err := output(ctx, "", nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(stage, "cmd", "playground")
	_, err = output(ctx, dir, nil, "npm", "ci", "--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit")
	if err != nil {
		return nil, err
	}
	_, err = output(ctx, dir, nil, "node", filepath.Join("node_modules", "esbuild", "bin", "esbuild"),
		"page=page/main.ts", "worker=engine/worker.ts", "style=page/style/index.css",
		"index=page/index.html", "icon=page/icon.svg",
		"--alias:wasm_exec="+filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"),
		"--loader:.html=copy", "--loader:.svg=copy", "--loader:.mc=text",
		"--bundle", "--minify", "--format=esm", "--target=es2022", "--outdir=out", "--metafile=meta.json")
	if err != nil {
		return nil, err
	}
	files, err := readFolder(filepath.Join(dir, "out"))
	if err != nil {
		return nil, err
	}
	licences, err := packageNotices(dir)
	return &bundle{files, licences}, err
}

func copySources(root, stage string) error {
	for _, pattern := range sources {
		names, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil {
			return err
		}
		for _, name := range names {
			text, err := os.ReadFile(filepath.Join(root, name))
			if err != nil {
				return err
			}
			copied := filepath.Join(stage, name)
			if err := os.MkdirAll(filepath.Dir(copied), 0o755); err != nil {
				return err
			}
			if err := os.WriteFile(copied, text, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

func readFolder(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// packageFolder matches the folder of the innermost npm package on a path, and its name.
var packageFolder = regexp.MustCompile(`^(?:.*/)?node_modules/((?:@[^/]+/)?[^/]+)`)

// packageNotices returns the licences of the packages that esbuild's meta.json lists as inputs.
func packageNotices(dir string) ([]byte, error) {
	text, err := os.ReadFile(filepath.Join(dir, "meta.json"))
	if err != nil {
		return nil, err
	}
	var meta struct{ Inputs map[string]struct{} }
	if err := json.Unmarshal(text, &meta); err != nil {
		return nil, err
	}
	names := map[string]string{} // by folder
	for input := range meta.Inputs {
		if match := packageFolder.FindStringSubmatch(input); match != nil {
			names[match[0]] = match[1]
		}
	}
	var all []byte
	for _, folder := range slices.Sorted(maps.Keys(names)) {
		licence, err := notices.OfFolder(names[folder], filepath.Join(dir, folder))
		if err != nil {
			return nil, err
		}
		all = append(all, licence...)
	}
	return all, nil
}
