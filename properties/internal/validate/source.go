package validate

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/mc/mc/counterexamples/eventlog"
)

// A Log is the text of one log.
type Log struct {
	// Name is what messages call it. A log whose name ends in ".itf.json" is read as ITF.
	Name string
	io.Reader
}

// A source holds the events of a log that the search may still need, and reads more on demand.
type source struct {
	log        Log
	vocabulary *eventlog.Vocabulary
	// again returns the text from its beginning. It is nil if the log is read just once.
	again func() (io.Reader, error)
	copy  *os.File // of what has been read, for a log that cannot seek

	reader eventlog.Reader
	// events begins with event number first.
	events []*eventlog.Event
	first  int
	ended  bool
}

// newSource begins to read a log. If it may have to be read again and cannot seek, it is copied to disk.
func newSource(ctx context.Context, log Log, vocabulary *eventlog.Vocabulary, rereads bool) (*source, error) {
	s := &source{log: log, vocabulary: vocabulary}
	text := log.Reader
	switch seeker, start := seekerOf(text); {
	case seeker != nil:
		text = polling{ctx, text}
		s.again = func() (io.Reader, error) {
			_, err := seeker.Seek(start, io.SeekStart)
			return text, err
		}
	case rereads:
		var err error
		s.copy, err = os.CreateTemp("", "mc-log-")
		if err != nil {
			return nil, err
		}
		text = io.TeeReader(&waiting{ctx: ctx, reader: text}, s.copy)
		s.again = func() (io.Reader, error) {
			size, err := s.copy.Seek(0, io.SeekCurrent)
			return io.MultiReader(polling{ctx, io.NewSectionReader(s.copy, 0, size)}, text), err
		}
	default:
		text = &waiting{ctx: ctx, reader: text}
	}
	s.reader = vocabulary.NewReader(log.Name, text)
	return s, nil
}

// seekerOf returns nil for a pipe or a terminal.
func seekerOf(r io.Reader) (seeker io.Seeker, start int64) {
	seeker, is := r.(io.Seeker)
	if file, isFile := r.(*os.File); isFile {
		info, err := file.Stat()
		is = err == nil && info.Mode().IsRegular()
	}
	if !is {
		return nil, 0
	}
	start, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, 0
	}
	return seeker, start
}

func (s *source) rewind() error {
	text, err := s.again()
	s.reader, s.events, s.first, s.ended = s.vocabulary.NewReader(s.log.Name, text), nil, 0, false
	return err
}

func (s *source) close() error {
	if s.copy == nil {
		return nil
	}
	return errors.Join(s.copy.Close(), os.Remove(s.copy.Name()))
}

// event returns the event with some number, or nil if the log ends before it.
func (s *source) event(number int) (*eventlog.Event, error) {
	for !s.ended && number >= s.first+len(s.events) {
		event, err := s.reader.Next()
		switch {
		case err == io.EOF:
			s.ended = true
		case err != nil:
			return nil, err
		default:
			s.events = append(s.events, event)
		}
	}
	return s.held(number), nil
}

func (s *source) isEmpty() bool { return s.ended && s.first+len(s.events) == 0 }

// held is event without reading.
func (s *source) held(number int) *eventlog.Event {
	if number >= s.first+len(s.events) {
		return nil
	}
	return s.events[number-s.first]
}

// release forgets the events before one.
func (s *source) release(number int) {
	clear(s.events[:number-s.first])
	s.events, s.first = s.events[number-s.first:], number
}

// A polling reader fails once its context has ended.
type polling struct {
	ctx    context.Context
	reader io.Reader
}

func (r polling) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.reader.Read(p)
}

// A waiting reader also fails if its context ends while it waits for a program to write.
type waiting struct {
	ctx    context.Context
	reader io.Reader
	// buffer takes the place of the caller's, since a read that is given up goes on.
	buffer [64 << 10]byte
}

func (r *waiting) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	var n int
	done, into := make(chan error, 1), r.buffer[:min(len(p), len(r.buffer))]
	go func() {
		var err error
		n, err = r.reader.Read(into)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, into[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
