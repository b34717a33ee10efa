package system

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/cpu"
)

// CheckPlatform returns an error if systems cannot be checked on this processor. States
// are stored, and shared with compiled code, as the bytes of little-endian words.
func CheckPlatform() error {
	if cpu.IsBigEndian {
		return fmt.Errorf("this %s processor is big-endian; checking needs a little-endian one, such as amd64 or arm64",
			runtime.GOARCH)
	}
	return nil
}
