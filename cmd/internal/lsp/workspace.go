package lsp

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxFile is above the limit of a spec, which the parser reports.
	maxFile = 4 << 20
	// maxEntries bounds the search for importers, since an editor may be started in a home folder.
	maxEntries = 100_000
	// maxNear bounds the specs that are read again at a keystroke.
	maxNear = 200
)

// A workspace is the files as the user sees them: the open documents, and under them the caller's Files.
//
// A file's name is the path of its URI, such as "/home/a b/x.mc" or "/c:/x.mc". A document that is
// not a file, such as untitled:1, has a name without slashes, so its imports find nothing.
type workspace struct {
	files    fs.FS
	readOnly func(name string) bool
	folders  map[string]bool
	open     map[string]*document
}

func newWorkspace(options Options) *workspace {
	return &workspace{
		files: options.Files, readOnly: options.ReadOnly, folders: map[string]bool{}, open: map[string]*document{},
	}
}

// nameOf gives all the spellings of a URI one name. Editors differ in what they escape, and in the case of a drive.
func nameOf(uri protocol.DocumentUri) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return url.PathEscape(uri)
	}
	name := path.Join("/", parsed.Path)
	if len(name) > 2 && name[2] == ':' {
		return strings.ToLower(name[:2]) + name[2:]
	}
	return name
}

// uriOf keeps the editor's own spelling for an open document.
func (w *workspace) uriOf(name string) protocol.DocumentUri {
	if d := w.open[name]; d != nil {
		return d.uri
	}
	return (&url.URL{Scheme: "file", Path: name}).String()
}

// inFiles turns an absolute name into one of an fs.FS.
func inFiles(name string) string { return path.Clean("." + name) }

// documents returns the open documents, by name.
func (w *workspace) documents() []*document {
	return slices.SortedFunc(maps.Values(w.open), func(a, b *document) int { return strings.Compare(a.name, b.name) })
}

func (w *workspace) changeFolders(change protocol.WorkspaceFoldersChangeEvent) {
	for _, folder := range change.Removed {
		delete(w.folders, nameOf(folder.URI))
	}
	for _, folder := range change.Added {
		w.folders[nameOf(folder.URI)] = true
	}
}

func (w *workspace) isReadOnly(name string) bool {
	return w.open[name] == nil && w.readOnly != nil && w.readOnly(inFiles(name))
}

// read returns a file's text as an editor has it, or would have it: in UTF-8, and for a file
// that is not open without a byte order mark, which takes no column.
func (w *workspace) read(name string) (string, error) {
	if d := w.open[name]; d != nil {
		return d.content, nil
	}
	return w.readSaved(name)
}

// isSaved is false for an open document that differs from its file. An editor may send it with other
// line ends, or another end of the last line.
func (w *workspace) isSaved(name string) bool {
	d := w.open[name]
	if d == nil {
		return true
	}
	plain := func(text string) string {
		return strings.TrimRight(toLF.Replace(strings.TrimPrefix(text, "\ufeff")), "\n")
	}
	saved, err := w.readSaved(name)
	return err == nil && plain(saved) == plain(d.content)
}

// readSaved is read without the open documents.
func (w *workspace) readSaved(name string) (string, error) {
	data, err := w.readFile(name)
	if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		return "", &fs.PathError{Op: "open", Path: name, Err: err}
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(data), err
}

func (w *workspace) readFile(name string) ([]byte, error) {
	if w.files == nil || !path.IsAbs(name) {
		return nil, fs.ErrNotExist
	}
	info, err := fs.Stat(w.files, inFiles(name))
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // reading a pipe would block the server
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFile:
		return nil, fmt.Errorf("it has more than %d MiB", maxFile>>20)
	}
	return fs.ReadFile(w.files, inFiles(name))
}

// specsNear lists the open documents, and the specs in a file's folder and in the one above.
func (w *workspace) specsNear(name string) []string {
	names := slices.Sorted(maps.Keys(w.open))
	if w.files == nil || !path.IsAbs(name) {
		return names
	}
	for _, folder := range []string{path.Dir(name), path.Dir(path.Dir(name))} {
		entries, _ := fs.ReadDir(w.files, inFiles(folder)) // a missing folder has no specs
		for _, entry := range entries {
			if isSpec(entry) && len(names) < maxNear {
				names = append(names, path.Join(folder, entry.Name()))
			}
		}
	}
	return names
}

func isSpec(entry fs.DirEntry) bool {
	return entry.Type().IsRegular() && path.Ext(entry.Name()) == ".mc"
}

// specs lists the specs that may import a file: the open ones, and those in or below the workspace's
// folders. If the file is outside those, its own folder is searched as well. The list is
// incomplete if the folders have more than maxEntries files.
func (w *workspace) specs(imported string) (names []string, complete bool) {
	names = slices.Collect(maps.Keys(w.open))
	folders := slices.Sorted(maps.Keys(w.folders))
	encloses := func(folder string) bool { return strings.HasPrefix(imported, folder+"/") }
	if !slices.ContainsFunc(folders, encloses) {
		folders = slices.Insert(folders, 0, path.Dir(imported))
	}
	entries := 0
	for _, folder := range folders {
		if w.files == nil || !path.IsAbs(folder) {
			continue
		}
		root := inFiles(folder)
		_ = fs.WalkDir(w.files, root, func(name string, entry fs.DirEntry, err error) error {
			entries++
			switch {
			case entries > maxEntries:
				return fs.SkipAll
			case err != nil: // what cannot be read cannot be edited either
			case entry.IsDir() && name != root && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case isSpec(entry) && !w.isReadOnly("/"+name):
				names = append(names, "/"+name)
			}
			return nil
		})
	}
	slices.Sort(names)
	return slices.Compact(names), entries <= maxEntries
}
