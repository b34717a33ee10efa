package memory

import "golang.org/x/sys/unix"

func mapPages(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
}

// remapPages moves page tables, not bytes, so growing has no peak.
func remapPages(old []byte, size int) ([]byte, error) {
	return unix.Mremap(old, size, unix.MREMAP_MAYMOVE)
}

func preferHugePages(region []byte) { _ = unix.Madvise(region, unix.MADV_HUGEPAGE) }

func unmapPages(region []byte) { _ = unix.Munmap(region) }
