package explorer

import "golang.org/x/sys/unix"

func mapPages(size int) ([]byte, error) {
	return preferHuge(unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS))
}

// remapPages moves page tables, not bytes, so growing has no peak.
func remapPages(old []byte, size int) ([]byte, error) {
	return preferHuge(unix.Mremap(old, size, unix.MREMAP_MAYMOVE))
}

func preferHuge(region []byte, err error) ([]byte, error) {
	if len(region) >= hugePage {
		_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice
	}
	return region, err
}

func unmapPages(region []byte) { _ = unix.Munmap(region) }
