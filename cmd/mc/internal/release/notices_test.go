package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/cmd/internal/notices"
)

// inProject moves to a small module whose ./cmd/mc links example.com/lib everywhere and
// example.com/console on Windows. Files are added to it, or removed if empty.
func inProject(t *testing.T, changes map[string]string) {
	files := map[string]string{
		"go.mod": "module example.com/app\ngo 1.26\n" +
			"require example.com/lib v1.2.3\nreplace example.com/lib => ./lib\n" +
			"require example.com/console v0.1.0\nreplace example.com/console => ./console\n",
		"cmd/mc/main.go":          "package main\nimport _ \"example.com/lib/copied/used\"\nfunc main() {}\n",
		"cmd/mc/main_windows.go":  "package main\nimport _ \"example.com/console\"\n",
		"lib/go.mod":              "module example.com/lib\n",
		"lib/License.txt":         "terms of lib\n",
		"lib/NOTICE":              "notice of lib\n",
		"lib/license_check.go":    "package lib // source of lib\n",
		"lib/copied/LICENSE":      "terms of copied code\n",
		"lib/copied/used/used.go": "package used\n",
		"lib/unused/LICENSE":      "terms of unused code\n",
		"console/go.mod":          "module example.com/console\n",
		"console/COPYING":         "terms of console\n",
		"console/console.go":      "package console\n",
	}
	maps.Copy(files, changes)
	tree := fstest.MapFS{}
	for name, text := range files {
		if text != "" {
			tree[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func TestNoticesCoverWhatEachPlatformLinks(t *testing.T) {
	inProject(t, nil)
	for _, system := range []string{"linux", "windows"} {
		text, err := notices.OfProgram([]string{"GOOS=" + system, "GOARCH=amd64"}, mainPackage)
		if err != nil {
			t.Fatal(err)
		}
		for part, want := range map[string]bool{
			"The Go Authors":                      true,
			"example.com/lib v1.2.3: License.txt": true,
			"terms of lib":                        true,
			"notice of lib":                       true,
			"terms of copied code":                true,
			"terms of console":                    system == "windows",
			"terms of unused code":                false,
			"source of lib":                       false,
		} {
			if bytes.Contains(text, []byte(part)) != want {
				t.Errorf("%s: the notices have %q: %v, want %v", system, part, !want, want)
			}
		}
	}
}

func TestAModuleWithoutALicenceFailsTheBuild(t *testing.T) {
	// A notice, a source file and a licence for a part of the module all remain.
	inProject(t, map[string]string{"lib/License.txt": ""})
	_, _, err := build("1", "linux/amd64", map[string][]byte{})
	if err == nil || !strings.Contains(err.Error(), "example.com/lib v1.2.3 has no licence file") {
		t.Errorf("got %v", err)
	}
}

func TestAnArchiveHoldsTheNotices(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the archive for Windows is no tar file")
	}
	inProject(t, nil)
	_, archive, err := build("1", runtime.GOOS+"/"+runtime.GOARCH, map[string][]byte{})
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		t.Fatal(err)
	}
	for files := tar.NewReader(unpacked); ; {
		header, err := files.Next()
		if err != nil {
			t.Fatalf("looking for %s: %v", notices.File, err)
		}
		if filepath.Base(header.Name) != notices.File {
			continue
		}
		text, err := io.ReadAll(files)
		if err != nil || !bytes.Contains(text, []byte("terms of lib")) {
			t.Errorf("got %q, %v", text, err)
		}
		return
	}
}
