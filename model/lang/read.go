package lang

import (
	"io"
	"io/fs"

	"github.com/mc/mc/model/lang/internal/syntax"
)

// reader returns a function that reads the files of a spec, and never much more of one than a spec may have.
func reader(open func(name string) (fs.File, error)) func(name string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		file, err := open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		// One byte too many is enough for the parser to refuse a file.
		return io.ReadAll(io.LimitReader(file, syntax.MaxBytes+1))
	}
}
