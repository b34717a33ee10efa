//go:build !linux

package memory

import "github.com/edsrzf/mmap-go"

func mapPages(size int) ([]byte, error) {
	return mmap.MapRegion(nil, size, mmap.RDWR, mmap.ANON, 0)
}

func remapPages(old []byte, size int) ([]byte, error) {
	region, err := mapPages(size)
	if err == nil {
		copy(region, old)
		unmapPages(old)
	}
	return region, err
}

func preferHugePages([]byte) {}

func unmapPages(region mmap.MMap) { _ = region.Unmap() }
