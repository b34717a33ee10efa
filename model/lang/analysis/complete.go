package analysis

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/syntax"
)

// A Completion is a word that may be typed.
type Completion struct {
	Name string
	Kind Kind
	// Detail and Comment are as Declaration and Comment in a Hover, but Detail has one line.
	Detail, Comment string
}

// Complete returns the words that may stand at an offset, the likeliest first: the names in scope, the fields or
// members after a dot, and the keywords of that place. They would replace what has been typed of a word so far,
// and are not filtered by that.
func (d *Document) Complete(offset int) (replace Range, items []Completion) {
	word := d.own().wordAt(offset)
	replace = Range{word.Start, min(d.own().clamp(offset), word.End)}
	if typed := d.own().at(word); typed != "" && typed[0] >= '0' && typed[0] <= '9' {
		return replace, nil
	}
	probe := func(placeholder string) *Document {
		edited, err := d.edited([]Edit{{Location{d.name, word}, placeholder}})
		if err != nil || edited.analysis.Files[d.name] == nil {
			return nil
		}
		return edited
	}
	found := probe(syntax.Cursor)
	if found == nil {
		return replace, nil
	}
	// The label of a field is one only with its colon and value.
	before := bytes.TrimSpace(d.own().utf8[:word.Start])
	if found.analysis.Offers == nil && (bytes.HasSuffix(before, []byte("(")) || bytes.HasSuffix(before, []byte(","))) {
		if labelled := probe(syntax.Cursor + ": 0"); labelled != nil && labelled.analysis.Offers != nil {
			found = labelled
		}
	}
	return replace, found.completions()
}

// completions returns what the parser and the checker have looked for at the cursor.
func (d *Document) completions() []Completion {
	type ranked struct {
		Completion
		rank int
	}
	var list []ranked
	seen := map[string]bool{}
	add := func(item Completion, unfit bool) {
		if !seen[item.Name] {
			seen[item.Name] = true
			list = append(list, ranked{item, rankOf(item.Kind, unfit)})
		}
	}
	describer := d.newDescriber()
	for _, offer := range d.analysis.Offers {
		if !seen[offer.Text] {
			add(describer.completion(offer), offer.Unfit)
		}
	}
	for _, keyword := range d.keywords() {
		add(Completion{Name: keyword, Kind: Keyword}, false)
	}
	slices.SortFunc(list, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.Name, b.Name)) })
	var items []Completion
	for _, item := range list {
		items = append(items, item.Completion)
	}
	return items
}

// keywords returns those that the parser has looked for at the cursor. It reads any expression after
// words such as send and is, where the checker wants one of a few names. That shows in offers without
// a built-in function, and no keyword fits there.
func (d *Document) keywords() []string {
	expected, offers := d.analysis.Files[d.name].Expected, d.analysis.Offers
	isBuiltin := func(offer check.Offer) bool { _, ok := builtins[offer.Text]; return ok }
	if slices.Contains(expected, "forall") && len(offers) > 0 && !slices.ContainsFunc(offers, isBuiltin) {
		return nil
	}
	return expected
}

// rankOf puts the nearer names first, and those that do not fit their place last.
func rankOf(kind Kind, unfit bool) int {
	rank, special := map[Kind]int{Local: 0, Member: 1, Field: 1, Var: 2, Keyword: 4, Builtin: 5}[kind]
	if !special {
		rank = 3
	}
	if unfit {
		rank += 6
	}
	return rank
}

func (d describer) completion(offer check.Offer) Completion {
	item := Completion{Name: offer.Text, Kind: Keyword}
	if symbol, declared := d.analysis.Symbols[offer.At]; declared {
		item.Kind, item.Detail, item.Comment = kindOf(symbol.Keyword), oneLine(d.declaration(symbol)), d.comment(symbol)
	} else if doc, ok := builtins[offer.Text]; ok && !offer.Word {
		item.Kind, item.Detail, item.Comment = Builtin, doc.form, doc.meaning
	}
	return item
}
