//go:build !linux && !js

package memory

import "github.com/edsrzf/mmap-go"

func mapPages(size int) ([]byte, error) {
	return mmap.MapRegion(nil, size, mmap.RDWR, mmap.ANON, 0)
}

func unmapPages(region mmap.MMap) { _ = region.Unmap() }
