package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mc/mc/cmd/internal/notices"
)

const extensionFolder = "editors/vscode"

// buildExtension returns the VS Code extension as a .vsix file. It needs Node.js and npm, and
// works on a copy, so that it leaves nothing in the checkout.
func buildExtension(version string) (name string, vsix []byte, err error) {
	stage, err := os.MkdirTemp("", "mc-extension")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	if err := copyFiles(stage, extensionFolder); err != nil {
		return "", nil, err
	}
	if _, err := npm(stage, "ci", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return "", nil, fmt.Errorf("%w\nthe VS Code extension needs Node.js and npm; --no-extension leaves it out", err)
	}
	if _, err := npm(stage, "run", "build"); err != nil {
		return "", nil, err
	}
	if err := writeBundleNotices(stage); err != nil {
		return "", nil, err
	}
	name = "mc-" + version + ".vsix"
	packed := filepath.Join(stage, "mc.vsix")
	if _, err := npm(stage, "run", "package", "--", extensionVersion(version), "--out", packed); err != nil {
		return "", nil, err
	}
	vsix, err = os.ReadFile(packed)
	return name, vsix, err
}

func npm(folder string, args ...string) ([]byte, error) {
	return output(nil, "npm", append([]string{"--prefix", folder}, args...)...)
}

// copyFiles leaves out folders, which hold only what npm installed or built.
func copyFiles(to, from string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		content, err := os.ReadFile(filepath.Join(from, entry.Name()))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(to, entry.Name()), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// writeBundleNotices puts the licences of the bundled packages beside the bundle.
func writeBundleNotices(stage string) error {
	listing, err := npm(stage, "ls", "--omit=dev", "--all", "--parseable")
	if err != nil {
		return err
	}
	text := []byte("This extension contains the software below, under these terms.\n")
	for line := range strings.Lines(string(listing)) {
		folder := strings.TrimSpace(line)
		_, name, isPackage := strings.Cut(filepath.ToSlash(folder), "/node_modules/")
		if !isPackage {
			continue
		}
		terms, err := notices.OfFolder(name, folder)
		if err != nil {
			return err
		}
		text = append(text, terms...)
	}
	return os.WriteFile(filepath.Join(stage, "dist", notices.File), text, 0o644)
}

var releaseNumber = regexp.MustCompile(`^v?((?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*))(?:$|[-+])`)

// extensionVersion returns the three numbers that VS Code wants: 1.2.3 of v1.2.3-4-gabcdef, and otherwise 0.0.0.
func extensionVersion(version string) string {
	if match := releaseNumber.FindStringSubmatch(version); match != nil {
		return match[1]
	}
	return "0.0.0"
}
