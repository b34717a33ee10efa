package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// The script asserts what Neovim shows. This test asserts what it leaves on disk.
func TestNeovimEditsWithTheServer(t *testing.T) {
	if _, err := exec.LookPath("nvim"); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs Neovim:", err)
	}
	script, err := filepath.Abs("testdata/neovim.lua")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"lib.mc":   "const Sign = \"😀\"; const Most = 3\r\n",
		"other.mc": "\ufeffimport \"lib.mc\"; const Twice = 2 * Most\n",
		"counter.mc": "import \"lib.mc\"\nvar x: 0..3 = 0\naction up when Sign == \"😀\" { x = (x + 1) % Mots }\n" +
			"invariant fits: x < Most\ninvariant low: x < 2\n",
	}
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := filepath.Join(t.TempDir(), "mes spécs")
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	nvim := shell(folder, `nvim --headless --clean -n -c 'lua dofile(vim.env.SCRIPT)' counter.mc`)
	nvim.Env = append(nvim.Env, "SCRIPT="+script, "LC_ALL=C.UTF-8")
	if out, err := nvim.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, text := range files {
		got, err := os.ReadFile(filepath.Join(folder, name))
		if want := strings.NewReplacer("Most", "Top", "Mots", "Top").Replace(text); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}
