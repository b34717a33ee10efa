// Package notices gathers the licences that must be passed on with a program.
package notices

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// File is the name under which the notices are shipped.
const File = "THIRD_PARTY_NOTICES.txt"

// A component is Go itself, or a module that is linked into the program.
type component struct {
	name string
	dir  string // where its source lies
	// folders has dir and each folder below it that holds or encloses a linked package.
	// Code that a module copied from elsewhere has its licence in one of them.
	folders map[string]bool
}

// The names of licence files, and of the other files that licences ask to be passed on.
var (
	licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying)([-_][\w.-]*|\.(txt|md|rst|mit|bsd))?$`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents|copyright)(\.(txt|md))?$`)
)

// OfProgram returns the licences of all that is linked into a package, for the platform
// that env selects. It fails if a module has none.
func OfProgram(env []string, pkg string) ([]byte, error) {
	components, err := linked(env, pkg)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBufferString("This program contains the software below, under these terms.\n")
	for _, c := range components {
		if err := c.writeNotices(text); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

// OfFolder returns the licences in the top folder of a package that is not Go's, to be
// appended to those of a program. It fails if there is none.
func OfFolder(name, dir string) ([]byte, error) {
	var text bytes.Buffer
	err := newComponent(name, filepath.Clean(dir)).writeNotices(&text)
	return text.Bytes(), err
}

// linked returns Go, and then the modules other than the main one, by name.
func linked(env []string, pkg string) ([]*component, error) {
	toolchain, err := goOutput(env, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(strings.TrimSpace(string(toolchain)), "\n")
	listing, err := goOutput(env, "list", "-deps", "-json=Dir,Standard,Module", pkg)
	if err != nil {
		return nil, err
	}
	golang := newComponent("Go "+strings.TrimPrefix(goVersion, "go"), goRoot)
	modules := map[string]*component{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p struct {
			Dir      string
			Standard bool
			Module   struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		switch module := p.Module; {
		case p.Standard:
			golang.addPackage(p.Dir)
		case !module.Main:
			if modules[module.Path] == nil {
				modules[module.Path] = newComponent(module.Path+" "+module.Version, module.Dir)
			}
			modules[module.Path].addPackage(p.Dir)
		}
	}
	components := []*component{golang}
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		components = append(components, modules[path])
	}
	return components, nil
}

func newComponent(name, dir string) *component {
	return &component{name: name, dir: dir, folders: map[string]bool{dir: true}}
}

func (c *component) addPackage(dir string) {
	for ; len(dir) > len(c.dir); dir = filepath.Dir(dir) {
		c.folders[dir] = true
	}
}

func (c *component) writeNotices(text *bytes.Buffer) error {
	licensed := false
	for _, folder := range slices.Sorted(maps.Keys(c.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		for _, entry := range entries {
			isLicence := licenceName.MatchString(entry.Name())
			isSource := filepath.Ext(entry.Name()) == ".go"
			if entry.IsDir() || isSource || !isLicence && !noticeName.MatchString(entry.Name()) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			licensed = licensed || isLicence && folder == c.dir
			name := filepath.ToSlash(path[len(c.dir)+1:])
			fmt.Fprintf(text, "\n==== %s: %s ====\n\n%s\n", c.name, name, bytes.TrimRight(content, "\r\n"))
		}
	}
	if !licensed {
		return fmt.Errorf("%s has no licence file in %s, so it may not be passed on", c.name, c.dir)
	}
	return nil
}

func goOutput(env []string, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), env...)
	command.Stderr = &complaint
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command, err, &complaint)
	}
	return text, nil
}
