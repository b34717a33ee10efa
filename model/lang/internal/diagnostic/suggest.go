package diagnostic

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns `; did you mean "x"?` for the candidate nearest to name, or
// nothing if none is near enough to be a slip of the hand.
func Suggest(name string, candidates []string) string {
	length := utf8.RuneCountInString(name)
	best, least := "", min((length+2)/3, length-1, 3)+1
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) > least {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if candidate != name && (distance < least || distance == least && best != "" && closer(name, candidate, best)) {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// closer breaks a tie by case, and then by the alphabet.
func closer(name, a, b string) bool {
	return cmp.Or(levenshtein.ComputeDistance(name, a)-levenshtein.ComputeDistance(name, b), strings.Compare(a, b)) < 0
}

// Choices is Suggest for a short closed list, which it spells out if none is near.
func Choices(name string, choices []string) string {
	if near := Suggest(name, choices); near != "" || len(choices) == 0 {
		return near
	}
	return "; the choices are " + strings.Join(choices, ", ")
}
