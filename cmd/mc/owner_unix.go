//go:build unix

package main

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a new file the group and the owner of the one that it replaces, as far as the user may.
// Otherwise a run as root, as in a container, would take the file away from its author.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(-1, int(stat.Gid)) // any member of the group may
		_ = file.Chown(int(stat.Uid), -1) // only root may
	}
}
