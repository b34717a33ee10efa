//go:build !linux

package memory

func remapPages(old []byte, size int) ([]byte, error) {
	region, err := mapPages(size)
	if err == nil {
		copy(region, old)
		unmapPages(old)
	}
	return region, err
}

func preferHugePages([]byte) {}
