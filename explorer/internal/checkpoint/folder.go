// Package checkpoint is the format of a checkpoint's folder: its lock, and the small records that describe the saved
// searches. The states and edges themselves are in files that package disk appends to.
package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/mc/mc/explorer/internal/disk"
)

// The files of a folder.
const (
	lockFile     = "mc.lock"
	commandFile  = "mc.command"  // a record of the facts
	meaningsFile = "mc.meanings" // a record of meanings
	searchSuffix = ".search"     // a record of a Manifest
)

// A Folder holds the saved searches of one command. In a cluster, only rank 0 locks it and touches its records.
type Folder struct {
	Dir  string
	lock *flock.Flock
}

// Lock makes the folder if need be, and takes it for the command that facts describe. It fails if the folder is in
// use, is damaged, or has searches that were saved with other facts.
func (f *Folder) Lock(facts map[string]string) error {
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return err
	}
	f.lock = flock.New(f.path(lockFile))
	locked, err := f.lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return errors.New("it is in use by another run; wait for that one, or choose another folder")
	}
	var saved map[string]string
	found, err := f.read(commandFile, &saved)
	switch {
	case err != nil:
		return err
	case len(f.files("", searchSuffix)) == 0:
		// A command that saved nothing, such as a mistyped one, leaves the folder free for another.
		return cmp.Or(f.write(meaningsFile, meanings{}), f.write(commandFile, facts))
	case !found:
		return &disk.DamageError{File: f.path(commandFile), How: "it is missing"}
	}
	return compareFacts(saved, facts)
}

// Unlock lets other runs use the folder. It does nothing if Lock was not called.
func (f *Folder) Unlock() {
	if f.lock != nil {
		_ = f.lock.Close()
	}
}

// Refusal tells the user that the folder cannot be used, and why. It returns nil for a nil cause.
func (f *Folder) Refusal(cause error) error {
	if cause == nil {
		return nil
	}
	repair := ""
	if errors.As(cause, new(*disk.DamageError)) {
		repair = "; restore it from a copy, or start again in another folder"
	}
	return fmt.Errorf("cannot use the checkpoint %s: %w%s", f.Dir, cause, repair)
}

func compareFacts(saved, facts map[string]string) error {
	all := maps.Collect(maps.All(saved))
	maps.Copy(all, facts)
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if saved[name] != facts[name] {
			from, to := cmp.Or(saved[name], "unset"), cmp.Or(facts[name], "unset")
			changes = append(changes, fmt.Sprintf("the %s changed (from %s to %s)", name, from, to))
		}
	}
	if changes == nil {
		return nil
	}
	return fmt.Errorf("%s; repeat the command that made it, or choose another folder", strings.Join(changes, ", and "))
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

// files lists the names in the folder that have a prefix and a suffix.
func (f *Folder) files(prefix, suffix string) (names []string) {
	entries, _ := os.ReadDir(f.Dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
	}
	return names
}
