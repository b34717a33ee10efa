// Command release builds the release archives and the VS Code extension, with their checksums and licence notices.
// Run it from the top of the repository:
//
// go run ./cmd/mc/internal/release
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/pflag"

	"github.com/mc/mc/cmd/internal/notices"
)

const mainPackage = "./cmd/mc"

func main() {
	out := pflag.String("out", "dist", "the folder for the archives")
	version := pflag.String("version", "", "the version to stamp (default: what git describes)")
	targets := pflag.StringSlice("targets", []string{
		"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64",
	}, "the platforms to build for")
	noExtension := pflag.Bool("no-extension", false, "leave out the VS Code extension, which needs npm")
	pflag.Parse()
	if err := release(*out, *version, *targets, !*noExtension); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(out, version string, targets []string, withExtension bool) error {
	if version == "" {
		described, err := output(nil, "git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return err
		}
		version = strings.TrimSpace(string(described))
	}
	extras, err := extraFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	write := func(name string, content []byte, err error) error {
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Println(filepath.Join(out, name))
		return atomicwriter.WriteFile(filepath.Join(out, name), content, 0o644)
	}
	if withExtension {
		if err := write(buildExtension(version)); err != nil {
			return err
		}
	}
	for _, target := range targets {
		if err := write(build(version, target, extras)); err != nil {
			return err
		}
	}
	return atomicwriter.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// extraFiles returns what every archive holds beside the program, by name.
func extraFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	for name, source := range map[string]string{
		"README.md":                  "README.md",
		"CHANGELOG.md":               "CHANGELOG.md",
		"editors/mc.tmLanguage.json": extensionFolder + "/mc.tmLanguage.json",
	} {
		text, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		files[name] = text
	}
	scripts := map[string]string{"bash": "mc.bash", "zsh": "_mc", "fish": "mc.fish", "powershell": "mc.ps1"}
	for shell, name := range scripts {
		script, err := output(nil, "go", "run", mainPackage, "completion", shell)
		if err != nil {
			return nil, err
		}
		files["completions/"+name] = script
	}
	return files, nil
}

// build returns the archive for one platform, which unpacks into one folder.
func build(version, target string, extras map[string][]byte) (name string, archive []byte, err error) {
	system, arch, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, fmt.Errorf("the target %q should read like linux/amd64", target)
	}
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	files := maps.Clone(extras)
	files[notices.File], err = notices.OfProgram(env, mainPackage)
	if err != nil {
		return "", nil, err
	}
	stage, err := os.MkdirTemp("", "mc-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	name = fmt.Sprintf("mc-%s-%s-%s", version, system, arch)
	for file, content := range files {
		path := filepath.Join(stage, name, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return "", nil, err
		}
	}
	_, err = output(env, "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version,
		"-o", filepath.Join(stage, name)+string(filepath.Separator), mainPackage)
	if err != nil {
		return "", nil, err
	}
	pack, extension := packTar, ".tar.gz"
	if system == "windows" {
		pack, extension = packZip, ".zip"
	}
	var packed bytes.Buffer
	err = pack(&packed, os.DirFS(stage))
	return name + extension, packed.Bytes(), err
}

func packTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func output(env []string, program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), env...)
	command.Stderr = os.Stderr
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", command, err)
	}
	return text, nil
}
