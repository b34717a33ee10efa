package lang

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/mc/mc/model/lang/internal/syntax"
)

// textLimit is the most bytes in a spec with its imports. Parsing and checking take no
// context, so this keeps them to about a second.
const textLimit = 2 << 20

// A reader reads the files of one spec, up to textLimit.
type reader struct {
	open  func(name string) (fs.File, error)
	bytes int64
}

func (r *reader) read(name string) ([]byte, error) {
	file, err := r.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	// One byte too many is enough for the parser to refuse a file.
	data, err := io.ReadAll(io.LimitReader(file, syntax.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	r.bytes += int64(len(data))
	if r.bytes > textLimit {
		return nil, fmt.Errorf("%s is too large: a spec and its imports may have %d MiB in all", name, textLimit>>20)
	}
	return data, nil
}
