//go:build unix

package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func specWithMode(t *testing.T, mode os.FileMode) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "a.mc")
	if err := os.WriteFile(name, []byte("const A=1"), mode); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestARewrittenSpecKeepsItsOwner(t *testing.T) {
	const user, group = 1234, 5678
	name := specWithMode(t, 0o600)
	if err := os.Chown(name, user, group); err != nil {
		t.Skip("only root can give a file away")
	}
	if err := rewriteSpec(name, []byte("const A = 1\n")); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(name, &stat); err != nil || stat.Uid != user || stat.Gid != group {
		t.Errorf("the file belongs to %d:%d (error: %v)", stat.Uid, stat.Gid, err)
	}
}

func TestASpecThatOnlyOthersMayWriteIsNotRewritten(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write any file")
	}
	name := specWithMode(t, 0o600)
	if err := os.Chmod(name, 0o460); err != nil {
		t.Fatal(err)
	}
	if err := rewriteSpec(name, []byte("const A = 1\n")); err == nil {
		t.Error("the file was replaced")
	}
}
