//go:build unix && !(netbsd || openbsd || solaris)

package disk

import "golang.org/x/sys/unix"

// On the BSDs the free blocks are negative once the superuser's reserve is in use.
func diskSpace(dir string) (free, total uint64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return uint64(max(stat.Bavail, 0)) * uint64(stat.Bsize), uint64(stat.Blocks) * uint64(stat.Bsize), err
}
