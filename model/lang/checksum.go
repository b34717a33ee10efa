package lang

import (
	"crypto/sha256"
	"fmt"

	"github.com/mc/mc/model/lang/internal/inspect"
)

// Checksum identifies the text of the spec and of its other sources. Checkpoints store it, so it stays
// the same from one release to the next.
func (s *Spec) Checksum() string {
	texts := sha256.New()
	for _, source := range s.Sources() {
		fmt.Fprintf(texts, "%q", inspect.StoredText(source))
	}
	return fmt.Sprintf("%.6x", texts.Sum(nil))
}
