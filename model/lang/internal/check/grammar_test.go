package check

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// wordsOfParser reads the parser's source for the words that it looks for, so that a new keyword is
// noticed even if it is in no list.
func wordsOfParser(t *testing.T) (words []string) {
	files, _ := filepath.Glob("../syntax/*.go")
	call := regexp.MustCompile(`\bp\.(?:at|accept|expect|continues|exprAfter|exprBefore)\([^()]*\)`)
	literal := regexp.MustCompile(`"([a-z_]+)"`)
	for _, file := range files {
		calls := strings.Join(call.FindAllString(contents(t, file), -1), " ")
		for _, word := range literal.FindAllStringSubmatch(calls, -1) {
			words = append(words, word[1])
		}
	}
	if !slices.Contains(words, "when") {
		t.Fatalf("the search of the parser's source found only %v", words)
	}
	return words
}

func TestEditorGrammarHasExactlyTheLanguagesWords(t *testing.T) {
	var grammar struct {
		Patterns   []struct{ Include string }
		Repository map[string]struct{ Match string }
	}
	if err := json.Unmarshal([]byte(contents(t, docs+"../editors/vscode/mc.tmLanguage.json")), &grammar); err != nil {
		t.Fatal(err)
	}
	// A rule colours the words in its first group that holds nothing else, and those that it captures.
	wordGroup := regexp.MustCompile(`\((?:\?:)?([a-z_|]+)\)`)
	captured := regexp.MustCompile(`\(([a-z_|]+)\)`)
	var coloured []string
	for _, pattern := range grammar.Patterns {
		rule, ok := grammar.Repository[strings.TrimPrefix(pattern.Include, "#")]
		if !ok {
			t.Errorf("there is no rule %s", pattern.Include)
		}
		first := wordGroup.FindAllStringSubmatch(rule.Match, 1)
		for _, group := range append(first, captured.FindAllStringSubmatch(rule.Match, -1)...) {
			coloured = append(coloured, strings.Split(group[1], "|")...)
		}
	}
	words := slices.Concat(vocabulary(), counters, wordsOfParser(t))
	for _, word := range slices.Concat(words, coloured) {
		if known, shown := slices.Contains(words, word), slices.Contains(coloured, word); known != shown {
			t.Errorf("%s: in the language %v, in the grammar %v", word, known, shown)
		}
	}
}
