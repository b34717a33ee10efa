package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/moby/sys/atomicwriter"
)

const (
	indexFile = "index.html"
	// assetsMark stands for the folder of the assets in the source of the index.
	assetsMark = "{assets}"
)

// generatorTag marks an index as the playground's, and names the folder of its assets.
var generatorTag = regexp.MustCompile(`<meta name="generator" content="(mc-playground-[0-9a-f]{12})">`)

// A site is an index, and one folder of assets beside it. The folder is named after its
// content, so that no cache can mix the files of two builds.
type site struct {
	index  []byte
	assets map[string][]byte // by name
}

func (s *site) assetsFolder() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(s.assets)) {
		fmt.Fprintf(hash, "%s %x\n", name, sha256.Sum256(s.assets[name]))
	}
	return fmt.Sprintf("mc-playground-%x", hash.Sum(nil)[:6])
}

func (s *site) size() int {
	size := len(s.index)
	for _, content := range s.assets {
		size += len(content)
	}
	return size
}

// install puts the site in a folder, in the place of an earlier build. Other files there stay.
// The index is written last, so the folder holds a whole site even if this is interrupted.
func (s *site) install(out string) error {
	old, err := installedAssets(out)
	if err != nil {
		return err
	}
	folder := s.assetsFolder()
	if err := os.MkdirAll(filepath.Join(out, folder), 0o755); err != nil {
		return err
	}
	for name, content := range s.assets {
		if err := atomicwriter.WriteFile(filepath.Join(out, folder, name), content, 0o644); err != nil {
			return err
		}
	}
	index := bytes.ReplaceAll(s.index, []byte(assetsMark), []byte(folder))
	if err := atomicwriter.WriteFile(filepath.Join(out, indexFile), index, 0o644); err != nil {
		return err
	}
	if old == "" || old == folder {
		return nil
	}
	return os.RemoveAll(filepath.Join(out, old))
}

// installedAssets returns the folder of assets of the build in out, or "" if there is none.
// It fails if out has an index that is not the playground's.
func installedAssets(out string) (string, error) {
	path := filepath.Join(out, indexFile)
	index, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("%w; give --out a folder", err)
	}
	match := generatorTag.FindSubmatch(index)
	if match == nil {
		return "", fmt.Errorf("%s is another site's page; move it, or give --out another folder", path)
	}
	return string(match[1]), nil
}
