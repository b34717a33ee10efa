//go:build unix

package explorer

import "golang.org/x/sys/unix"

var diskFullErrors = []error{unix.ENOSPC, unix.EDQUOT, unix.EFBIG}

func diskSpace(dir string) (free, total uint64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), stat.Blocks * uint64(stat.Bsize), err
}
