// Package report words the outcomes of checks and tests: as text for people, and
// as JSON, CSV, JUnit XML and GitHub annotations for other programs.
//
// Text is written without a look at write errors, so the writer must keep its
// first one, as a bufio.Writer does.
package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/model/system"
)

// Label tells an instance from the others of its spec: "N=3 K=2 graph(0-1, 1-2)".
// member is empty unless the instance belongs to a family of topologies.
func Label(params []system.Binding, member string) string {
	var parts []string
	for _, param := range params {
		parts = append(parts, param.Name+"="+param.Value.String())
	}
	return join(" ", append(parts, member)...)
}

var assumptionNames = []string{"network", "faults", "daemon", "fairness", "topology", "timeouts", "reads"}

// assumptionValues is in the order of assumptionNames. It leaves the last out unless that is given.
func assumptionValues(a system.Assumptions) []string {
	values := []string{a.Network, a.Faults, a.Daemon, a.Fairness, a.Topology, a.Timeouts}
	if a.Reads != "" {
		values = append(values, a.Reads)
	}
	return values
}

func assumptionWords(a system.Assumptions) string {
	var parts []string
	for i, value := range assumptionValues(a) {
		if value != "" {
			parts = append(parts, assumptionNames[i]+" "+value)
		}
	}
	return strings.Join(parts, "; ")
}

// join leaves out the empty parts.
func join(between string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(p string) bool { return p == "" }), between)
}

// Count words a number of things: "1 state", "1,024 states".
func Count[N int | int64](n N, thing string) string { return bigCount(big.NewInt(int64(n)), thing) }

func bigCount(n *big.Int, thing string) string {
	if n == nil || !n.IsInt64() || n.Int64() != 1 {
		thing += "s"
	}
	return commas(n) + " " + thing
}

// commas spells a number as "1,024", and nil as a word. The library changes its argument, so it gets a copy.
func commas(n *big.Int) string {
	if n == nil {
		return "uncounted"
	}
	return humanize.BigComma(new(big.Int).Set(n))
}

func seconds(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return fmt.Sprintf("%.2fs", d.Seconds())
}

func indented(indent, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}
