package memory

// AddressSpace returns 1 GiB. WebAssembly can address 4 GiB, but an array that grows is copied there,
// and the gap that it leaves may be too small for the next.
func AddressSpace() int64 { return 1 << 30 }
