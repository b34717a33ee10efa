package check

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEditorGrammarHasExactlyTheLanguagesWords(t *testing.T) {
	var grammar struct {
		Patterns   []struct{ Include string }
		Repository map[string]struct{ Match string }
	}
	if err := json.Unmarshal([]byte(contents(t, docs+"../editors/vscode/mc.tmLanguage.json")), &grammar); err != nil {
		t.Fatal(err)
	}
	// A rule colours the words in its first group that holds nothing else.
	wordGroup := regexp.MustCompile(`\((?:\?:)?([a-z_|]+)\)`)
	var coloured []string
	for _, pattern := range grammar.Patterns {
		rule, ok := grammar.Repository[strings.TrimPrefix(pattern.Include, "#")]
		if !ok {
			t.Errorf("there is no rule %s", pattern.Include)
		}
		if group := wordGroup.FindStringSubmatch(rule.Match); group != nil {
			coloured = append(coloured, strings.Split(group[1], "|")...)
		}
	}
	words := vocabulary()
	for _, word := range slices.Concat(words, coloured) {
		if known, shown := slices.Contains(words, word), slices.Contains(coloured, word); known != shown {
			t.Errorf("%s: in the language %v, in the grammar %v", word, known, shown)
		}
	}
}
