package explorer

import (
	"github.com/mc/mc/explorer/internal/disk"
)

// The states of some programs refer to tables, which are saved beside them. Each chunk of a system.Journal is one
// extent.

// saveTables appends what is new in the tables, and makes it safe on disk.
func (s *saver) saveTables() error {
	if s.journal == nil {
		return nil
	}
	err := s.journal.Save(func(chunk []byte) error {
		out, err := s.disk.Append(int64(len(chunk)), 0)
		if err != nil {
			return err
		}
		extent := out.Begin(0, int64(len(chunk)))
		out.Write(&extent, chunk)
		if err := out.Flush(); err != nil {
			return err
		}
		s.chunks = append(s.chunks, extent)
		return nil
	})
	if err != nil {
		return err
	}
	return s.disk.Sync()
}

func (s *saver) loadTables(chunks []disk.Extent) error {
	if s.journal == nil {
		return nil
	}
	for _, extent := range chunks {
		if err := s.disk.Open(extent); err != nil {
			return err
		}
		chunk := make([]byte, extent.Count)
		if err := s.disk.ReadAt(chunk, extent, 0); err != nil {
			return err
		}
		if err := s.disk.Verify(extent, disk.Checksum(0, chunk)); err != nil {
			return err
		}
		if err := s.journal.Load(s.ranks.ctx, chunk); err != nil {
			return err
		}
	}
	s.chunks = chunks
	return nil
}
