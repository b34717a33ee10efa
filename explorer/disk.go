package explorer

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
)

// A disk holds the older parts of the logs, for a spill and a checkpoint alike.
// A search appends to one new file, and only reads those of earlier runs, so no
// failure can harm what was saved before.
type disk struct {
	dir    string
	prefix string // of the new file's name
	// temporary says that the file does not outlast the search.
	temporary bool
	space     func(dir string) (free, total uint64, err error)

	files  map[string]*os.File
	output *os.File
	length int64
}

// An extent is a stretch of a shard's log, or of a graph's column, in a file.
type extent struct {
	File         string
	Offset       int64
	First, Count int64 // states of the shard, or bytes of the column
	Sum          uint32
}

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

func newDisk(dir string, temporary bool) *disk {
	return &disk{dir: dir, prefix: "mc", temporary: temporary, space: diskSpace, files: map[string]*os.File{}}
}

func (d *disk) create() (err error) {
	if d.temporary {
		if err := os.MkdirAll(d.dir, 0o777); err != nil {
			return err
		}
	}
	if d.output, err = os.CreateTemp(d.dir, d.prefix+"-*"+statesSuffix); err != nil {
		return err
	}
	d.files[filepath.Base(d.output.Name())] = d.output
	if d.temporary {
		// Where an open file can lose its name, not even a kill leaves it behind.
		_ = os.Remove(d.output.Name())
	}
	return nil
}

func (d *disk) close() {
	for name, file := range d.files {
		_ = file.Close()
		if d.temporary {
			_ = os.Remove(file.Name())
		}
		delete(d.files, name)
	}
}

// prepare makes sure that writing bytes more leaves others some room.
func (d *disk) prepare(bytes int64) error {
	if d.output == nil {
		if err := d.create(); err != nil {
			return err
		}
	}
	free, total, err := d.space(d.dir)
	if err == nil && free < uint64(bytes)+min(1<<30, total/20) {
		return OutOfDisk.asError()
	}
	return err
}

func isDiskFull(err error) bool {
	return slices.ContainsFunc(diskFullErrors, func(full error) bool { return errors.Is(err, full) })
}

// flush appends the settled states that are not yet saved.
func (s *store) flush() error {
	var states int64
	for i := range s.own {
		states += s.own[i].settled() - s.own[i].saved
	}
	if states == 0 {
		return nil
	}
	d := s.disk
	if err := d.prepare(states * int64(s.bytes)); err != nil {
		return err
	}
	out := bufio.NewWriterSize(io.NewOffsetWriter(d.output, d.length), s.bufferBytes())
	var spare []byte
	written := make([]extent, len(s.own))
	for i := range s.own {
		// A checkpoint's states are written whatever happens, since they are its save.
		if err := s.giveUp(); err != nil && d.temporary {
			return err
		}
		shard := &s.own[i]
		e := extent{File: filepath.Base(d.output.Name()), Offset: d.length, First: shard.saved, Count: shard.settled() - shard.saved}
		for id, end := int(shard.saved-shard.evicted), int(shard.settled()-shard.evicted); id < end; {
			n := s.run(id, end-id)
			spare = spare[:0]
			packed := s.packed(shard, id, n, &spare)
			e.Sum = checksum(e.Sum, packed)
			_, _ = out.Write(packed) // Flush reports the error
			id += n
		}
		written[i] = e
		d.length += e.Count * int64(s.bytes)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	for i, e := range written {
		if shard := &s.own[i]; e.Count > 0 {
			shard.extents, shard.saved = append(shard.extents, e), shard.settled()
		}
	}
	return nil
}

// bufferBytes is the size of one thread's buffer for files: whole states.
func (s *store) bufferBytes() int {
	return (int(min(256<<10, s.budget.Limit()/64/int64(s.pool.size)))/s.bytes + 1) * s.bytes
}

// A damage is a file that does not hold what was written to it.
type damage struct{ file, how string }

func (d *damage) Error() string { return fmt.Sprintf("%s is damaged: %s", d.file, d.how) }

func (d *disk) readAt(data []byte, e extent, offset int64) error {
	file := d.files[e.File]
	_, err := file.ReadAt(data, e.Offset+offset)
	if err == io.EOF {
		return &damage{file.Name(), "it is cut short"}
	}
	return err
}

func (d *disk) verify(e extent, sum uint32) error {
	if sum != e.Sum {
		return &damage{d.files[e.File].Name(), "its checksum is wrong"}
	}
	return nil
}

// scan reads a shard's states before a position at which an extent ends. What it
// passed to use counts only if it returns nil.
func (s *store) scan(thread int, shard *shard, end int64, use func(packed []byte) error) error {
	room := &s.rooms[thread]
	if room.buffer == nil {
		room.buffer = make([]byte, s.bufferBytes()+slack)[:s.bufferBytes()]
	}
	for _, e := range shard.extents {
		if e.First >= end {
			break
		}
		var sum uint32
		for offset, size := int64(0), e.Count*int64(s.bytes); offset < size; {
			data := room.buffer[:min(int64(len(room.buffer)), size-offset)]
			if err := s.disk.readAt(data, e, offset); err != nil {
				return err
			}
			if err := use(data); err != nil {
				return err
			}
			sum, offset = checksum(sum, data), offset+int64(len(data))
		}
		if err := s.disk.verify(e, sum); err != nil {
			return err
		}
	}
	return nil
}

// fetch brings the evicted states of a stretch of cells into the windows. With
// ahead, it reads on, so that a level is read in long pieces.
func (s *store) fetch(l *level, firstCell, endCell int64, ahead bool) error {
	if !s.spilled {
		return nil
	}
	from, to := firstCell/l.width()*cellStates, ((endCell-1)/l.width()+1)*cellStates
	for _, span := range l.spans {
		shard, each := &s.shards[span.Shard], int64(s.bytes)
		limit := min(span.First+span.Count, shard.evicted)
		first, end := span.First+from, min(span.First+to, limit)
		if first >= end || first >= shard.windowFirst && (end-shard.windowFirst)*each <= int64(len(shard.window)) {
			continue
		}
		if ahead {
			end = min(max(end, first+min(32<<10, s.budget.Limit()/shardCount/32)/each), limit)
		}
		size := int((end - first) * each)
		if cap(shard.window) < size+slack {
			s.windowBytes += size + slack - cap(shard.window)
			shard.window = make([]byte, size+slack)
		}
		shard.window, shard.windowFirst = shard.window[:0], first
		i := sort.Search(len(shard.extents), func(i int) bool { return shard.extents[i].First > first }) - 1
		for at := first; at < end; i++ {
			e := shard.extents[i]
			stop := min(end, e.First+e.Count)
			if err := s.disk.readAt(shard.window[(at-first)*each:(stop-first)*each], e, (at-e.First)*each); err != nil {
				return err
			}
			at = stop
		}
		shard.window = shard.window[:size]
	}
	return nil
}
