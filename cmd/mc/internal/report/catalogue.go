package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/mc/mc/specs"
)

// narrowestSummary is the fewest columns that summaries are worth wrapping to.
const narrowestSummary = 30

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
			fmt.Fprintln(w, s.paint(bold, entry.Topic))
		}
		summary := entry.Summary()
		if room := s.Width - margin - 1; room >= narrowestSummary {
			summary = strings.ReplaceAll(wordwrap.WrapString(summary, uint(room)), "\n", "\n"+strings.Repeat(" ", margin))
		}
		fmt.Fprintf(w, "  %-*s  %s\n", widest, entry.Name, summary)
	}
}
