package disk

import (
	"errors"
	"syscall"
)

var diskFullErrors = []error{syscall.ENOSPC}

func diskSpace(string) (free, total uint64, err error) { return 0, 0, errors.ErrUnsupported }
