package report

import (
	"fmt"
	"io"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/specs"
)

// WriteCatalogue lists specs under their topics. Off a terminal each takes one line.
func (s Style) WriteCatalogue(w io.Writer, entries []specs.Entry) {
	widest := 0
	for _, entry := range entries {
		widest = max(widest, len(entry.Name))
	}
	margin := len("  ") + widest + len("  ")
	for i, entry := range entries {
		if i > 0 && entry.Topic != entries[i-1].Topic {
			fmt.Fprintln(w)
		}
		if i == 0 || entry.Topic != entries[i-1].Topic {
			fmt.Fprintln(w, s.paint(ansi.Bold, entry.Topic))
		}
		fmt.Fprintf(w, "  %-*s  %s\n", widest, entry.Name, s.hanging(margin, entry.Summary()))
	}
}
