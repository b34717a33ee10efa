package check

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/internal/syntax"
)

const docs = "../../../../docs/"

func vocabulary() []string {
	return slices.Concat(syntax.Reserved, syntax.DeclarationWords, syntax.StatementWords, syntax.JumpWords,
		builtinNames(), networks, faultKinds, daemons, fairnesses, topologies, timeouts, readRules, aggregates,
		strings.Fields("enum struct set seq symmetric from to when where of fails holds initially"),
		strings.Fields("as is map match with op invoke respond"))
}

func TestReferenceCoversEveryWordAndItsSpecsCheck(t *testing.T) {
	reference := contents(t, docs+"language.md")
	for _, word := range slices.Concat(vocabulary(), counters) {
		if !regexp.MustCompile("`[^`\n]*\\b" + word + "\\b[^`\n]*`").MatchString(reference) {
			t.Errorf("the reference does not show %s", word)
		}
	}
	if !strings.Contains(reference, strings.Join(syntax.Reserved, " ")) {
		t.Error("the reference does not list the reserved words")
	}
	specs := regexp.MustCompile("(?s)```mc\n(.*?)```").FindAllStringSubmatch(reference, -1)
	if len(specs) == 0 {
		t.Error("the reference has no specs")
	}
	// The one spec that has an import follows the file that it imports.
	for i, spec := range specs {
		checked, err := loadFiles("a.mc", map[string]string{"a.mc": spec[1], "sealed.mc": specs[max(i-1, 0)][1]})
		if err != nil {
			t.Fatal(err)
		}
		verify(t, checked.Spec)
	}
}
