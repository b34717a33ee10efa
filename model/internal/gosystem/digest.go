package gosystem

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// digest stands in for the model's text with the program that holds its code.
func (m *model[S]) digest() string {
	info := &m.info
	text := fmt.Sprint(programDigest(), info.Name, info.Params, info.Assumptions, info.Atoms, reflect.TypeFor[S]())
	names := []string{text}
	for _, rule := range m.rules {
		names = append(names, rule.name)
	}
	for _, property := range m.info.Properties {
		names = append(names, property.Name, property.Text)
	}
	return fmt.Sprintf("%016x", xxhash.Sum64String(strings.Join(names, "\n")))
}

// programDigest equals no other if the program cannot be read.
var programDigest = sync.OnceValue(func() string {
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	hash := xxhash.New()
	_, err = io.Copy(hash, file)
	err = errors.Join(err, file.Close())
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprint(hash.Sum64())
})
