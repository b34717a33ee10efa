package analysis

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/spelling"
)

// A Fix is a repair for a diagnostic.
type Fix struct {
	Title string
	Edits []Edit
}

// Fixes returns the repair that a diagnostic's message describes, if it needs no thought. The repair is
// tried out first, and is returned only if it leaves no error in its place.
func (d *Document) Fixes(of Diagnostic) []Fix {
	err := d.errorOf(of)
	if err == nil || d.own().utf16 {
		return nil
	}
	edit, ok := d.repairOf(err)
	if !ok {
		return nil
	}
	old, written := strings.TrimSpace(d.own().at(edit.Range)), strings.TrimSpace(edit.Text)
	edit = d.spaced(edit)
	if !d.mends(edit, of) {
		return nil
	}
	return []Fix{{Title: titleOf(old, written), Edits: []Edit{edit}}}
}

// titleOf words an edit. A repair may span more than it changes, such as the end of its statement.
func titleOf(old, written string) string {
	// Dropping the start of a word or an operator, as from xx or ===, is a change of spelling.
	removed, only := strings.CutSuffix(old, written)
	if only && (written == "" || strings.HasSuffix(removed, " ")) {
		return "Remove " + strings.TrimSpace(removed)
	}
	if old == "" {
		return "Add " + written
	}
	if strings.Count(written, "}") > strings.Count(written, "{") {
		written = strings.TrimSuffix(written, "}")
	}
	return "Change to " + strings.TrimRight(written, "; \t")
}

func (d *Document) repairOf(err *diagnostic.Error) (edit Edit, found bool) {
	if err.Repair != nil {
		return Edit{d.locate(err.Repair.At), err.Repair.Text}, true
	}
	word, found := spelling.Suggested(err.Message)
	if !found {
		return edit, false
	}
	// The error or the suggestion may be a path, as in Type.Member. It is the last name that is misspelt.
	last := d.own().wordAt(d.own().rangeOf(err.At).End)
	return Edit{Location{d.name, last}, word[strings.LastIndex(word, ".")+1:]}, true
}

// spaced keeps the words of an edit apart from those around it, as where ∈ becomes in.
func (d *Document) spaced(edit Edit) Edit {
	data := d.own().utf8
	before, _ := utf8.DecodeLastRune(data[:edit.Start])
	after, _ := utf8.DecodeRune(data[edit.End:])
	first, _ := utf8.DecodeRuneInString(edit.Text)
	last, _ := utf8.DecodeLastRuneInString(edit.Text)
	if syntax.InWord(before) && syntax.InWord(first) {
		edit.Text = " " + edit.Text
	}
	if syntax.InWord(last) && syntax.InWord(after) {
		edit.Text += " "
	}
	return edit
}

// mends reports whether an edit removes a diagnostic, and puts none in its place.
func (d *Document) mends(edit Edit, removed Diagnostic) bool {
	after, err := d.edited([]Edit{edit})
	if err != nil {
		return false
	}
	end := edit.Start + len(edit.Text)
	return !slices.ContainsFunc(after.Diagnostics(), func(left Diagnostic) bool {
		stays := left.Start == removed.Start && left.Message == removed.Message
		return stays || left.Start <= end && left.End >= edit.Start
	})
}
