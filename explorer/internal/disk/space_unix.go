//go:build unix

package disk

import "golang.org/x/sys/unix"

var diskFullErrors = []error{unix.ENOSPC, unix.EDQUOT, unix.EFBIG}
