package explorer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
)

// A Checkpoint is a folder in which the searches of one command are saved. Each
// has files of its own, named by all that decides its states, and finds them
// again by itself. That holds for a search that ended with system.Outgrown too:
// it ends so again at once, and system.Fit moves on to the one that was under way.
type Checkpoint struct {
	// Interval is the time between saves. With 0 it is a minute, or longer if
	// saving would otherwise take more than a twentieth of the time.
	Interval time.Duration

	dir  string
	lock *flock.Flock // nil on ranks other than 0
}

// The files of a checkpoint. Records are replaced atomically; states are appended.
const (
	lockFile     = "mc.lock"
	commandFile  = "mc.command"  // a record of the facts
	meaningsFile = "mc.meanings" // a record of meanings
	searchSuffix = ".search"     // a record of a manifest
	statesSuffix = ".states"

	formatName    = "mc checkpoint"
	formatVersion = 1
)

// OpenCheckpoint locks a folder, which it makes if need be. Facts describe the
// command, by nouns such as "spec" and their values: a folder that was made with
// other facts is refused, as is one in use or damaged. Every rank of a cluster
// must call it with the same shared folder; without one, cluster is nil.
func OpenCheckpoint(dir string, facts map[string]string, cluster *Cluster) (*Checkpoint, error) {
	c := &Checkpoint{dir: dir}
	var err error
	if cluster.Rank() == 0 {
		err = c.claim(facts)
	}
	if err = cluster.concur(c.refusal(err)); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close unlocks the folder. A nil Checkpoint has none.
func (c *Checkpoint) Close() {
	if c != nil && c.lock != nil {
		_ = c.lock.Close()
	}
}

func (c *Checkpoint) refusal(cause error) error {
	var damaged *damage
	switch {
	case cause == nil:
		return nil
	case errors.As(cause, &damaged):
		return fmt.Errorf("cannot use the checkpoint %s: %w; restore it from a copy, or start again in another folder", c.dir, cause)
	}
	return fmt.Errorf("cannot use the checkpoint %s: %w", c.dir, cause)
}

func (c *Checkpoint) claim(facts map[string]string) error {
	if err := os.MkdirAll(c.dir, 0o777); err != nil {
		return err
	}
	c.lock = flock.New(filepath.Join(c.dir, lockFile))
	if locked, err := c.lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return errors.New("it is in use by another run; wait for that one, or choose another folder")
	}
	var saved map[string]string
	switch found, err := c.read(commandFile, &saved); {
	case err != nil:
		return err
	case len(c.files("", searchSuffix)) == 0:
		// A command that saved nothing, such as a mistyped one, has no claim on the folder.
		return cmp.Or(c.write(meaningsFile, meanings{}), c.write(commandFile, facts))
	case !found:
		return &damage{filepath.Join(c.dir, commandFile), "it is missing"}
	}
	return compareFacts(saved, facts)
}

func compareFacts(saved, facts map[string]string) error {
	all := maps.Collect(maps.All(saved))
	maps.Copy(all, facts)
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if saved[name] != facts[name] {
			changes = append(changes, fmt.Sprintf("the %s changed (from %s to %s)", name, cmp.Or(saved[name], "unset"), cmp.Or(facts[name], "unset")))
		}
	}
	if changes != nil {
		return fmt.Errorf("%s; repeat the command that made it, or choose another folder", strings.Join(changes, ", and "))
	}
	return nil
}

// files lists the folder's files whose names begin and end so.
func (c *Checkpoint) files(prefix, suffix string) (names []string) {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
	}
	return names
}

// A record is a line with the format's name and version and a checksum, then JSON.
func recordHeader(body []byte) string {
	return fmt.Sprintf("%s %d %08x", formatName, formatVersion, checksum(0, body))
}

func (c *Checkpoint) write(name string, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(filepath.Join(c.dir, name), append([]byte(recordHeader(body)+"\n"), body...), 0o644); err != nil {
		return err
	}
	// The new name must last before the files that only the old record needs go.
	if dir, err := os.Open(c.dir); err == nil {
		_ = dir.Sync() // not every system can
		_ = dir.Close()
	}
	return nil
}

func (c *Checkpoint) read(name string, value any) (found bool, err error) {
	path := filepath.Join(c.dir, name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	header, body, _ := bytes.Cut(data, []byte("\n"))
	var version int
	if _, err := fmt.Sscanf(string(header), formatName+" %d ", &version); err != nil {
		return false, &damage{path, "it does not begin as a checkpoint does"}
	}
	if version != formatVersion {
		return false, fmt.Errorf("%s has format version %d, and this mc reads version %d; resume with the mc that wrote it", path, version, formatVersion)
	}
	if string(header) != recordHeader(body) {
		return false, &damage{path, "its checksum is wrong"}
	}
	if err := json.Unmarshal(body, value); err != nil {
		return false, &damage{path, err.Error()}
	}
	return true, nil
}
