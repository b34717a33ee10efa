package habit

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A matcher is the pattern of a habit. An editor asks at each keystroke, and compiling or running
// every pattern would take longer than checking the spec. So most are ruled out by their clues.
type matcher struct {
	// clues has texts of which every match holds one. It is nil if none are known.
	clues   []string
	pattern func() *regexp.Regexp
}

// matchers has one for each habit in the table.
var matchers = sync.OnceValue(func() (list []matcher) {
	abbreviation := regexp.MustCompile(`NAME|PATH|ARGS|REST|FIRST|START|HERE`)
	for _, h := range table {
		m := matcher{pattern: sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(abbreviations.Replace(h.pattern))
		})}
		if outline, err := syntax.Parse(abbreviation.ReplaceAllString(h.pattern, `(.*)`), syntax.Perl); err == nil {
			m.clues = cluesOf(outline)
		}
		list = append(list, m)
	}
	return list
})

func (m matcher) mayMatch(text string) bool {
	inText := func(clue string) bool { return strings.Contains(text, clue) }
	return m.clues == nil || slices.ContainsFunc(m.clues, inText)
}

func cluesOf(r *syntax.Regexp) (clues []string) {
	switch r.Op {
	case syntax.OpLiteral:
		if r.Flags&syntax.FoldCase == 0 {
			return []string{string(r.Rune)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return cluesOf(r.Sub[0])
	case syntax.OpConcat:
		for _, part := range r.Sub {
			if own := cluesOf(part); shortest(own) > shortest(clues) {
				clues = own
			}
		}
	case syntax.OpAlternate:
		for _, choice := range r.Sub {
			own := cluesOf(choice)
			if own == nil {
				return nil
			}
			clues = append(clues, own...)
		}
	}
	return clues
}

// shortest returns the length of the shortest clue, or 0 if there is none.
func shortest(clues []string) int {
	if clues == nil {
		return 0
	}
	return len(slices.MinFunc(clues, func(a, b string) int { return len(a) - len(b) }))
}
