package mctest

import (
	"os"
	"path/filepath"
)

// packageFolder is where go test starts a test binary, before any test can move.
var packageFolder, _ = os.Getwd()

// dependOn makes go test run again when a file has changed, rather than repeat a
// cached pass. It watches the files that a test opens, but only those whose paths
// begin with the module's folder. It does not clean them first, so the file is opened
// by a path that begins at the package and climbs out with "..".
//
// On Windows no such path leads to another drive, and a file there is not watched.
func dependOn(name string) {
	// The system follows ".." from the real folder, not from a link to it.
	from, _ := filepath.EvalSymlinks(packageFolder)
	if !filepath.IsAbs(name) {
		here, _ := os.Getwd()
		here, _ = filepath.EvalSymlinks(here)
		name = filepath.Join(here, name)
	}
	path, err := filepath.Rel(from, name)
	if err != nil {
		return
	}
	if file, err := os.Open(packageFolder + string(filepath.Separator) + path); err == nil {
		_ = file.Close() // nothing was written
	}
}
