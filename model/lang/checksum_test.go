package lang_test

import (
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/specs"
)

// The checksums are from checkpoints that the first release wrote, before these specs were formatted.
// If you edit one, take it out here, and its file out of releasedSpacing in package inspect.
func TestFormattedSpecsKeepTheirReleasedChecksums(t *testing.T) {
	for name, want := range map[string]string{
		"alternating-bit":         "519903e6790a",
		"deadlock-hierarchical":   "a5fb7796dc9f",
		"deadlock-obermarck":      "1ec175acb4ca",
		"filter-lock":             "232c4ef6148f",
		"itai-rodeh":              "f8ebc10289ce",
		"lamport-example-diagram": "be269381e377",
		"lamport-example-rates":   "f9c1c15b3f5a",
		"wait-die":                "2b38b7edcc2b",
		"wound-wait":              "ef85f2ec5c80",
	} {
		entry, _ := specs.Find(name)
		spec, err := lang.LoadFS(specs.FS, entry.Path)
		if err != nil {
			t.Fatal(err)
		}
		if got := spec.Checksum(); got != want {
			t.Errorf("%s has the checksum %s, so checkpoints with %s are refused", name, got, want)
		}
	}
}
