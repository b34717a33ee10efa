package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
)

// Flags spells the flags that set some parameters, and the assumptions that are not empty.
func Flags(params []system.Binding, assumed system.Assumptions) string {
	var flags []string
	for _, param := range params {
		flags = append(flags, "-p "+forShell(param.Name+"="+param.Value.Literal()))
	}
	for i, value := range assumptionValues(assumed) {
		if value != "" {
			flags = append(flags, "--"+assumptionNames[i]+" "+forShell(value))
		}
	}
	return strings.Join(flags, " ")
}

// forShell quotes an argument with parts that a shell would take for its own.
func forShell(argument string) string {
	if !strings.ContainsAny(argument, `"([{ `) {
		return argument
	}
	return "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
}

// memberText shows a member of a family, and the flags that check it alone. It is empty for a nil graph.
func (s Style) memberText(g *topology.Graph, params []system.Binding, assumed system.Assumptions) string {
	if g == nil {
		return ""
	}
	text := "\n" + indented("  ", drawing(g)) + "\n"
	if assumed.Topology == "" {
		return text // another kind of process has a topology of its own, which the flag would replace too
	}
	// The flags are not wrapped, so that they can be copied.
	return text + "  " + s.paint(ansi.Faint, "to check it alone:") + " " + Flags(params, assumed) + "\n\n"
}

// nodeColumns is how far apart a drawing has its nodes.
const nodeColumns = 4

// drawing shows an undirected graph with its nodes in a row. An edge between two that are not side by
// side hangs below them:
//
//	0───1───2   3
//	└───┼───┘   │
//	    └───────┘
func drawing(g *topology.Graph) string {
	blank := func() []rune { return slices.Repeat([]rune{' '}, nodeColumns*g.Size()) }
	rows := [][]rune{blank()}
	for _, e := range edgesByLength(g) {
		left, right := nodeColumns*e.From, nodeColumns*e.To
		row := 0
		if e.To > e.From+1 {
			row = firstFreeRow(rows, left, right)
		}
		if row == len(rows) {
			rows = append(rows, blank())
		}
		copy(rows[row][left:], []rune("└"+strings.Repeat("─", right-left-1)+"┘"))
		for above := 1; above < row; above++ {
			rows[above][left] = withVertical[rows[above][left]]
			rows[above][right] = withVertical[rows[above][right]]
		}
	}
	for p := range g.Size() {
		copy(rows[0][nodeColumns*p:], []rune(strconv.Itoa(p)))
	}
	var b strings.Builder
	for _, row := range rows {
		b.WriteString(strings.TrimRight(string(row), " ") + "\n")
	}
	return b.String()
}

// withVertical gives what a cell becomes when a line goes down through it.
var withVertical = map[rune]rune{' ': '│', '│': '│', '─': '┼', '┼': '┼', '└': '├', '├': '├', '┘': '┤', '┤': '┤'}

// firstFreeRow returns the row under all that has been drawn between two columns.
func firstFreeRow(rows [][]rune, left, right int) int {
	row := len(rows)
	for row > 1 && strings.TrimSpace(string(rows[row-1][left:right+1])) == "" {
		row--
	}
	return row
}

func edgesByLength(g *topology.Graph) (edges []topology.Edge) {
	for p := range g.Size() {
		for _, q := range g.Neighbors(p) {
			if p < q {
				edges = append(edges, topology.Edge{From: p, To: q})
			}
		}
	}
	slices.SortStableFunc(edges, func(a, b topology.Edge) int { return cmp.Compare(a.To-a.From, b.To-b.From) })
	return edges
}
