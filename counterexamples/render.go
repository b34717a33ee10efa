package counterexamples

import (
	"fmt"
	"io"
	"strings"
)

// The picture in the manual. The check fails, as it must, so grep gives the status.
//go:generate sh -c "go run ../cmd/mc check chang-roberts -p N=3 -p starters=Any -p bug=ForwardLarger --only one_leader --trace ../docs/trace.svg 2>&1 | grep ^wrote"

// A Renderer writes a trace in one format.
type Renderer func(io.Writer, *Trace) error

// RendererFor picks a format by the end of a file's name, in either case: .json
// (which Read takes), .itf.json, .svg, .mmd (Mermaid), .html or .txt.
func RendererFor(name string) (Renderer, error) {
	formats := []struct {
		suffix string
		write  Renderer
	}{
		{".itf.json", writeITF},
		{".json", writeJSON},
		{".svg", writeSVG},
		{".mmd", writeMermaid},
		{".html", writeHTML},
		{".txt", func(w io.Writer, t *Trace) error { return WriteText(w, t, TextOptions{All: true}) }},
	}
	var suffixes []string
	for _, format := range formats {
		if strings.HasSuffix(strings.ToLower(name), format.suffix) {
			return format.write, nil
		}
		suffixes = append(suffixes, format.suffix)
	}
	return nil, fmt.Errorf("cannot tell a trace format from the name %q; end it in one of %s", name, strings.Join(suffixes, ", "))
}
