package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func siteWith(t *testing.T, script string) *site {
	index, err := os.ReadFile("page/index.html")
	if err != nil {
		t.Fatal(err)
	}
	return &site{index: index, assets: map[string][]byte{"page.js": []byte(script)}}
}

func folderWith(t *testing.T, files map[string]string) string {
	dir, content := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		content[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, content); err != nil {
		t.Fatal(err)
	}
	return dir
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestABuildReplacesTheLastOneAndNothingElse(t *testing.T) {
	others := map[string]string{"CNAME": "example.org", "mc-playground-000000000000/notes": "mine"}
	out := folderWith(t, others)
	for _, script := range []string{"first", "second", "second"} {
		if err := siteWith(t, script).install(out); err != nil {
			t.Fatal(err)
		}
		files := filesIn(t, out)
		src := regexp.MustCompile(`<script[^>]* src="(.*?)"`).FindStringSubmatch(files[indexFile])[1]
		if files[src] != script {
			t.Errorf("the index loads %s, which holds %q, want %q", src, files[src], script)
		}
		delete(files, src)
		delete(files, indexFile)
		if !maps.Equal(files, others) {
			t.Errorf("beside the site there is %v, want %v", files, others)
		}
	}
}

func TestWhatIsNotAPlaygroundIsLeftAlone(t *testing.T) {
	files := map[string]string{"home/index.html": "<h1>My page</h1>", "file": "text", "odd/index.html/x": "x"}
	dir := folderWith(t, files)
	for _, out := range []string{"home", "file", "odd"} {
		if err := siteWith(t, "script").install(filepath.Join(dir, out)); err == nil {
			t.Errorf("%s was accepted", out)
		}
	}
	if got := filesIn(t, dir); !maps.Equal(got, files) {
		t.Errorf("the files became %v", got)
	}
}

func TestEachBundledPackageNeedsALicence(t *testing.T) {
	files := map[string]string{
		"meta.json": `{"inputs": {"page/main.ts": {}, "node_modules/@a/b/x.js": {}, "node_modules/@a/b/y.js": {},
			"node_modules/@a/b/node_modules/c/dist/x.js": {}}}`,
		"node_modules/@a/b/LICENSE":                   "terms of b",
		"node_modules/@a/b/node_modules/c/LICENSE.md": "terms of c",
		"node_modules/unused/LICENSE":                 "terms of unused",
	}
	text, err := packageNotices(folderWith(t, files))
	want := "\n==== @a/b: LICENSE ====\n\nterms of b\n\n==== c: LICENSE.md ====\n\nterms of c\n"
	if err != nil || string(text) != want {
		t.Errorf("got %q, %v; want %q", text, err, want)
	}
	delete(files, "node_modules/@a/b/LICENSE")
	if _, err := packageNotices(folderWith(t, files)); err == nil || !strings.Contains(err.Error(), "@a/b") {
		t.Errorf("without a licence: %v", err)
	}
}

func TestTheLockFileNamesNoRegistry(t *testing.T) {
	lock, err := os.ReadFile("package-lock.json")
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(lock), `"resolved"`) {
		t.Error("package-lock.json has download addresses; run npm install in this folder, whose .npmrc omits them")
	}
}
