package report

import (
	"errors"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

// commands returns the lines that GitHub's runner would try to obey.
func commands(log string) (found []string) {
	for _, line := range strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
			found = append(found, line)
		}
	}
	return found
}

func TestNoTextForgesAnAnnotation(t *testing.T) {
	pieces := []string{
		"\n", "\r", " ", "\t", "\u00a0", ":", "::", "::error::", "#", "##[error]", "%", "%0A", ",", "line=9", "x",
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		text := ""
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		at := system.Position{File: text, Line: 1}
		failure := spectest.Case{
			At: at, Verdict: properties.Violated, Message: text, Report: &properties.Report{Name: text},
		}
		for _, suite := range []*Suite{
			{Name: text, Err: errors.New(text)},
			{Name: text, NotLoaded: "time ran out"},
			{Name: text, Results: []spectest.Result{{Test: lang.Test{Name: text, At: at}, Err: errors.New(text)}}},
			{Name: text, Results: []spectest.Result{{Test: lang.Test{Name: text}, Cases: []spectest.Case{failure}}}},
		} {
			var log strings.Builder
			suite.WriteText(&log, Style{}, true)
			suite.WriteAnnotations(&log)
			found := commands(log.String())
			if len(found) != 1 {
				t.Fatalf("%q gives the commands %q", text, found)
			}
			fields, _, _ := strings.Cut(strings.TrimPrefix(found[0], "::error file="), "::")
			escaped, _, _ := strings.Cut(fields, ",")
			if file, err := url.PathUnescape(escaped); file != text || strings.Count(fields, ",") > 2 {
				t.Fatalf("%q gives %q (%v)", text, found[0], err)
			}
		}
	}
}
