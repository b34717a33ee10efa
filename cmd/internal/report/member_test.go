package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/topology"
)

// readDrawing follows each line from its left end, as a reader would.
func readDrawing(t *testing.T, text string) (edges []topology.Edge) {
	var rows [][]rune
	for line := range strings.Lines(text) {
		rows = append(rows, []rune(line+strings.Repeat(" ", 40)))
	}
	for r, row := range rows {
		for left := 0; left+1 < len(row); left += nodeColumns {
			if r == 0 && row[left+1] == '─' {
				edges = append(edges, topology.Edge{From: left / nodeColumns, To: left/nodeColumns + 1, Weight: 1})
			}
			if !strings.ContainsRune("└├", row[left]) {
				continue
			}
			right := left + 1 + slices.IndexFunc(row[left+1:], func(c rune) bool { return c != '─' && c != '┼' })
			for above := 1; above < r; above++ {
				if strings.Trim(string([]rune{rows[above][left], rows[above][right]}), "│┼├┤") != "" {
					t.Errorf("a line is broken in\n%s", text)
				}
			}
			edges = append(edges, topology.Edge{From: left / nodeColumns, To: right / nodeColumns, Weight: 1})
		}
	}
	return edges
}

func TestADrawingReadsBackAsItsGraph(t *testing.T) {
	members, _ := topology.Family("graphs", 5)
	for _, g := range members {
		read, err := topology.FromEdges(g.Size(), readDrawing(t, drawing(g)))
		if err != nil || read.String() != g.String() {
			t.Fatalf("%v reads as %v, %v:\n%s", g, read, err, drawing(g))
		}
	}
}
