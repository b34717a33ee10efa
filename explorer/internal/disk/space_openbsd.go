package disk

import "golang.org/x/sys/unix"

// The free blocks are negative once the superuser's reserve is in use.
func diskSpace(dir string) (free, total uint64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return uint64(max(stat.F_bavail, 0)) * uint64(stat.F_bsize), stat.F_blocks * uint64(stat.F_bsize), err
}
