//go:build unix

package explorer

import "golang.org/x/sys/unix"

var diskFullErrors = []error{unix.ENOSPC, unix.EDQUOT, unix.EFBIG}
