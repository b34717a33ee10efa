package specgen

import (
	"fmt"
	"strings"
)

// Text that cannot be made is the empty string: a symmetric value, say, where no
// name holds one. It spreads through form and list until oneOf tries another way.

func form(format string, args ...any) string {
	for _, arg := range args {
		if arg == "" {
			return ""
		}
	}
	return fmt.Sprintf(format, args...)
}

func list(n int, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
		if items[i] == "" {
			return ""
		}
	}
	return strings.Join(items, ", ")
}

// A way is one way to make some text.
type way = func() string

func (g *generator) oneOf(ways ...way) string {
	for _, i := range g.Perm(len(ways)) {
		if ways[i] == nil {
			continue
		}
		if text := ways[i](); text != "" {
			return text
		}
	}
	return ""
}

func when(possible bool, w way) way {
	if !possible {
		return nil
	}
	return w
}

func (g *generator) percent(p int) bool { return g.IntN(100) < p }

func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func (g *generator) word(words ...string) string { return draw(g, words) }

// maybe returns text so many times in a hundred.
func (g *generator) maybe(p int, text string) string {
	if g.percent(p) {
		return text
	}
	return ""
}

func draw[T any](g *generator, options []T) T { return options[g.IntN(len(options))] }

// mayFail says whether to write something that may fail at run time.
func (g *generator) mayFail() bool { return g.risky && g.percent(15) }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}
