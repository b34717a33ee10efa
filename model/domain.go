package model

import (
	"reflect"
	"unsafe"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
)

const maxDomain = 1 << 16

// Domain declares that the field whose address is returned holds least to most,
// inclusive. Leaving the range is a run-time error. Stabilizes and StartAnywhere
// range over the domains.
func Domain[S comparable, T Integer | ~bool](b *Builder[S], field func(*S) *T, least, most T) {
	d := packing.Domain{At: caller()}
	d.Least = packing.NumberOf(reflect.ValueOf(least))
	d.Most = packing.NumberOf(reflect.ValueOf(most))
	state := new(S)
	var address *T
	problem := usercode.Attempt(func() { address = field(state) })
	if problem != nil {
		b.refuse(d.At, "Domain: %s", problem.Message)
		return
	}
	offset := uintptr(unsafe.Pointer(address)) - uintptr(unsafe.Pointer(state))
	switch {
	case offset >= unsafe.Sizeof(*state):
		b.refuse(d.At, "Domain needs the address of a field of the state")
	case d.Least > d.Most || uint64(d.Most-d.Least) >= maxDomain:
		b.refuse(d.At, "a Domain has 1 to %d values, which %v to %v has not", maxDomain, least, most)
	default:
		d.Offset = int(offset)
		b.declared.Domains = append(b.declared.Domains, d)
	}
}
