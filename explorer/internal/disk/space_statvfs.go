//go:build netbsd || solaris

package disk

import "golang.org/x/sys/unix"

func diskSpace(dir string) (free, total uint64, err error) {
	var stat unix.Statvfs_t
	err = unix.Statvfs(dir, &stat)
	return stat.Bavail * uint64(stat.Frsize), stat.Blocks * uint64(stat.Frsize), err
}
