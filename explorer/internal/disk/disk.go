// Package disk keeps checksummed ranges of bytes in append-only files, for spills and checkpoints.
package disk

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Suffix ends the name of every file that a Disk writes.
const Suffix = ".states"

// A Disk is the files of one search. It appends to one new file, and only reads those of earlier runs, so no failure
// can harm what was saved before.
type Disk struct {
	// Space returns the bytes that are free in a folder's file system, and its size. Tests replace it.
	Space func(dir string) (free, total uint64, err error)

	dir       string
	prefix    string // of the new file's name
	temporary bool
	files     map[string]*os.File // that are open, by name
	output    *os.File
	length    int64 // of output
}

// An Extent is a range of a shard's log, or of a graph's column, in a file. It is part of the checkpoint format.
type Extent struct {
	File         string
	Offset       int64
	First, Count int64 // states of the shard, or bytes of the column
	Sum          uint32
}

// End is the position after the extent's last state or byte.
func (e Extent) End() int64 { return e.First + e.Count }

// Checksum extends a sum, which starts at 0, by more data.
func Checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

// A DamageError says that a file does not hold what was written to it.
type DamageError struct{ File, How string }

func (e *DamageError) Error() string { return fmt.Sprintf("%s is damaged: %s", e.File, e.How) }

var errNearlyFull = errors.New("the disk is nearly full")

// IsFull reports whether an error means that there is no more space to write to.
func IsFull(err error) bool {
	matches := func(full error) bool { return errors.Is(err, full) }
	return matches(errNearlyFull) || slices.ContainsFunc(diskFullErrors, matches)
}

// New returns a disk whose new file stays in dir, with a name that begins with prefix.
func New(dir, prefix string) *Disk {
	return &Disk{Space: diskSpace, dir: dir, prefix: prefix, files: map[string]*os.File{}}
}

// NewTemporary returns a disk whose file does not outlast the search.
func NewTemporary(dir string) *Disk {
	d := New(dir, "mc")
	d.temporary = true
	return d
}

// Temporary reports whether the disk came from NewTemporary.
func (d *Disk) Temporary() bool { return d.temporary }

// Written is the number of bytes appended so far.
func (d *Disk) Written() int64 { return d.length }

// Close closes all files, and removes a temporary one.
func (d *Disk) Close() {
	for name, file := range d.files {
		_ = file.Close()
		if d.temporary {
			_ = os.Remove(file.Name())
		}
		delete(d.files, name)
	}
}

// Open makes the file of an extent from an earlier run ready to be read.
func (d *Disk) Open(e Extent) error {
	if d.files[e.File] != nil {
		return nil
	}
	path := filepath.Join(d.dir, filepath.Base(e.File))
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &DamageError{path, "it is missing"}
	}
	if err != nil {
		return err
	}
	d.files[e.File] = file
	return nil
}

// ReadAt fills data from an offset within an extent. Several threads may read at once.
func (d *Disk) ReadAt(data []byte, e Extent, offset int64) error {
	file := d.files[e.File]
	_, err := file.ReadAt(data, e.Offset+offset)
	if err == io.EOF {
		return &DamageError{file.Name(), "it is cut short"}
	}
	return err
}

// Verify returns an error unless sum, the Checksum of all that was read of an extent, is right.
func (d *Disk) Verify(e Extent, sum uint32) error {
	if sum != e.Sum {
		return &DamageError{d.files[e.File].Name(), "its checksum is wrong"}
	}
	return nil
}

// Sync makes what was appended survive a crash of the machine.
func (d *Disk) Sync() error {
	if d.output == nil {
		return nil
	}
	return d.output.Sync()
}

// Append returns a writer for so many more bytes. It fails if they would leave other programs too little space.
func (d *Disk) Append(bytes int64, bufferBytes int) (*Writer, error) {
	if d.output == nil {
		if err := d.create(); err != nil {
			return nil, err
		}
	}
	free, total, err := d.Space(d.dir)
	if err != nil {
		return nil, err
	}
	if free < uint64(bytes)+min(1<<30, total/20) {
		return nil, errNearlyFull
	}
	return &Writer{d, bufio.NewWriterSize(io.NewOffsetWriter(d.output, d.length), bufferBytes)}, nil
}

func (d *Disk) create() error {
	if d.temporary {
		if err := os.MkdirAll(d.dir, 0o777); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(d.dir, d.prefix+"-*"+Suffix)
	if err != nil {
		return err
	}
	d.output = file
	d.files[filepath.Base(file.Name())] = file
	if d.temporary {
		// Most systems let an open file be removed. Then not even a kill leaves it behind.
		_ = os.Remove(file.Name())
	}
	return nil
}

// A Writer appends extents, one after another. They are valid only after Flush has succeeded.
type Writer struct {
	disk *Disk
	out  *bufio.Writer
}

// Begin starts an extent at the end of the file.
func (w *Writer) Begin(first, count int64) Extent {
	return Extent{File: filepath.Base(w.disk.output.Name()), Offset: w.disk.length, First: first, Count: count}
}

// Write adds data to the extent that was begun last.
func (w *Writer) Write(e *Extent, data []byte) {
	e.Sum = Checksum(e.Sum, data)
	_, _ = w.out.Write(data) // Flush reports the error
	w.disk.length += int64(len(data))
}

// Flush writes out what is buffered, and returns the first error of any write.
func (w *Writer) Flush() error { return w.out.Flush() }
