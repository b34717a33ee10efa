package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

// GitHub obeys a line whose first visible characters are "::", and "##[" anywhere.
// A carriage return ends a line too.
var (
	leadingColon = regexp.MustCompile(`((?:^|[\r\n])[\pZ\pC\pM]*):`)
	hashBracket  = regexp.MustCompile(`(#[\pC\pM]*)\[`)
)

// Defuse puts a backslash into all that GitHub Actions would take for a workflow
// command. Names and lines from a repository can then be printed in its log.
func Defuse(text string) string {
	return hashBracket.ReplaceAllString(leadingColon.ReplaceAllString(text, `$1\:`), `$1\[`)
}

// WriteAnnotations writes a GitHub workflow command for each thing that went wrong.
func (u *Suite) WriteAnnotations(w io.Writer) {
	annotateError(w, system.Position{File: u.Name}, "bad spec", u.Err)
	if u.NotLoaded != "" {
		annotate(w, system.Position{File: u.Name}, "not loaded", u.NotLoaded)
	}
	for _, result := range u.Results {
		title := fmt.Sprintf("test %q", result.Test.Name)
		annotateError(w, result.Test.At, title, result.Err)
		for _, group := range complaints(result) {
			annotate(w, group[0].At, title, complaint(group)+"\n"+Style{}.evidence(group[0]))
		}
	}
}

func annotateError(w io.Writer, at system.Position, title string, err error) {
	if list, ok := errors.AsType[lang.Errors](err); ok {
		for _, e := range list {
			annotate(w, cmp.Or(e.At, at), title, e.Message)
		}
	} else if err != nil {
		annotate(w, at, title, err.Error())
	}
}

func annotate(w io.Writer, at system.Position, title, message string) {
	escapes := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	inMessage := strings.NewReplacer(escapes...)
	inProperty := strings.NewReplacer(append(escapes, ":", "%3A", ",", "%2C")...)
	where := "file=" + inProperty.Replace(filepath.ToSlash(filepath.Clean(at.File)))
	if at.Line > 0 {
		where += fmt.Sprintf(",line=%d", at.Line)
	}
	if at.Column > 0 {
		where += fmt.Sprintf(",col=%d", at.Column)
	}
	message = inMessage.Replace(strings.TrimSpace(message))
	fmt.Fprintf(w, "::error %s,title=%s::%s\n", where, inProperty.Replace(title), message)
}
