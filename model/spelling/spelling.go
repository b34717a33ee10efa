// Package spelling finds the word that a misspelt one was meant to be, for error messages.
package spelling

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Closest returns the first candidate at the least edit distance from name, however
// far that is. With no candidates it returns "".
func Closest(name string, candidates []string) string {
	return first(nearest(candidates, math.MaxInt, func(candidate string) int {
		return levenshtein.ComputeDistance(name, candidate)
	}))
}

// Suggest returns `; did you mean "x"?` for the candidate nearest to a name in a spec,
// or "" if none is near enough for a typing mistake. It never suggests the name itself,
// and the order of the candidates does not matter.
func Suggest(name string, candidates []string) string {
	length := utf8.RuneCountInString(name)
	limit := tolerance(length)
	tied := nearest(candidates, limit, func(candidate string) int {
		// The lengths alone rule out most candidates, which matters when names are very long.
		gap := utf8.RuneCountInString(candidate) - length
		if candidate == name || max(gap, -gap) > limit {
			return math.MaxInt
		}
		return distanceIgnoringCase(name, candidate)
	})
	// Break a tie by case, and then by the alphabet.
	slices.Sort(tied)
	return didYouMean(Closest(name, tied))
}

// Choices is Suggest for a short closed list, which it spells out if none is near.
func Choices(name string, choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	return cmp.Or(Suggest(name, choices), "; the choices are "+strings.Join(choices, ", "))
}

// SuggestArgument is Suggest for a word on a command line, where people also abbreviate.
// A candidate that contains the word counts as near, a flag's dashes do not count towards
// its length, and the earlier candidate wins a tie.
func SuggestArgument(word string, candidates []string) string {
	word = strings.ToLower(word)
	length := len(strings.TrimLeft(word, "-"))
	limit := tolerance(length)
	return didYouMean(first(nearest(candidates, limit, func(candidate string) int {
		distance := distanceIgnoringCase(word, candidate)
		if length >= 3 && strings.Contains(strings.ToLower(candidate), word) {
			return min(distance, limit, 2)
		}
		return distance
	})))
}

// tolerance is the most edits that pass for a typing mistake in a word of some length:
// one for every three characters, up to three, and never the whole word.
func tolerance(length int) int { return min((length+2)/3, 3, length-1) }

func distanceIgnoringCase(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// nearest returns, in their order, the candidates at the least distance that is within limit.
func nearest(candidates []string, limit int, distance func(candidate string) int) (tied []string) {
	for _, candidate := range candidates {
		switch d := distance(candidate); {
		case d < limit:
			limit = d
			tied = []string{candidate}
		case d == limit:
			tied = append(tied, candidate)
		}
	}
	return tied
}

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

func didYouMean(word string) string {
	if word == "" {
		return ""
	}
	return question + strconv.Quote(word) + "?"
}

const question = "; did you mean "

// Suggested returns the word that a message suggests, if it has a suggestion from this package.
func Suggested(message string) (word string, found bool) {
	_, rest, _ := strings.Cut(message, question)
	quoted, err := strconv.QuotedPrefix(rest)
	if err != nil {
		return "", false
	}
	word, err = strconv.Unquote(quoted)
	return word, err == nil
}
