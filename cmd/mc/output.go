package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/mc/mc/model/lang"
)

// writeFile replaces a file by what write produces, or leaves it as it was.
func writeFile(name string, write func(io.Writer) error) error {
	err := tryOutput(name)
	if err == nil {
		err = replaceFile(name, write)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

// replaceFile streams to a temporary file, since a trace may be larger than memory.
// An atomicwriter would commit the part written before a failure.
func replaceFile(name string, write func(io.Writer) error) error {
	mode := fs.FileMode(0o644)
	file, err := os.CreateTemp(filepath.Dir(name), ".tmp-"+filepath.Base(name))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // nothing is left to remove after the rename
	if old, err := os.Stat(name); err == nil {
		mode = old.Mode().Perm() // a trace holds the spec's text, so a private one stays private
		keepOwner(file, old)
	}
	out := bufio.NewWriter(file)
	if err := write(out); err != nil {
		return errors.Join(err, file.Close())
	}
	if err := cmp.Or(out.Flush(), file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// parseOutput tries a file out, so that a long run does not end in a bad path.
func parseOutput(name string) (string, error) {
	if strings.HasSuffix(name, ".mc") {
		return "", errors.New("that is the name of a spec; give a file to write")
	}
	if extension := strings.ToLower(filepath.Ext(name)); extension == ".dot" || extension == ".gv" {
		return "", errors.New("that is the name of a topology's file; give a file to write")
	}
	return name, tryOutput(name)
}

// tryOutput refuses a name that cannot be replaced atomically, such as a device's.
func tryOutput(name string) error {
	file, err := atomicwriter.New(name, 0o644)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist; create it first", filepath.Dir(name))
	} else if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(name), cause.Err)
	} else if err != nil {
		return err
	}
	return file.Close() // without a write, this leaves nothing behind
}

// refuseOverwrite refuses outputs that would replace a file of the spec, whatever its name.
func refuseOverwrite(spec *lang.Spec, outputs ...string) error {
	for _, source := range spec.Sources() {
		for _, output := range outputs {
			if sameFile(output, source.Name) {
				return fmt.Errorf("writing %s would replace the spec; pick another name", output)
			}
		}
	}
	return nil
}

// sameFile reports whether two names are for one file, which need not exist yet.
func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		isRoot := filepath.Dir(a) == a
		return !isRoot && filepath.Base(a) == filepath.Base(b) && sameFile(filepath.Dir(a), filepath.Dir(b))
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// refuseOverwriteOfAny refuses an output that would replace a spec, even one that did not load.
func refuseOverwriteOfAny(all []loadedSpec, output string) error {
	for _, loaded := range all {
		if loaded.err == nil {
			if err := refuseOverwrite(loaded.spec, output); err != nil {
				return err
			}
		} else if output != "" && sameFile(output, loaded.name) {
			return fmt.Errorf("writing %s would replace the spec; pick another name", output)
		}
	}
	return nil
}
