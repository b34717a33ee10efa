package rewrite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// A Switch is a parameter whose type is an enum without fields, with one of its members.
type Switch struct {
	Param, Member string
	members       []string // all of them, once the parameter is found
}

// Fold returns a spec without imports as it reads once a switch is set: without the parameter, the branches
// that cannot be taken, what only those used, and the tests of other members. An empty Member is the default.
func Fold(source system.Source, set Switch) (string, error) {
	original, err := newDraft(source)
	if err != nil {
		return "", err
	}
	set, err = original.setSwitch(set)
	if err != nil || set.Param == "" {
		return source.Text, err
	}
	// A pass rewrites only the outermost forms that it can, so its edits do not overlap.
	mentions := original.mentions()
	for d := original; len(d.edits) > 0; {
		if source.Text, err = d.result(); err != nil {
			return "", err
		}
		if d, err = newDraft(source); err != nil {
			return "", err
		}
		f := folder{draft: d, Switch: set, mentionsBefore: mentions, mentionsNow: d.mentions()}
		f.visitAll(d.file.Decls)
	}
	return emptyLineAtBrace.ReplaceAllString(source.Text, "$1\n$2"), nil
}

// emptyLineAtBrace matches what is left where the first or last item of a block was removed.
var emptyLineAtBrace = regexp.MustCompile(`(\{)\n\n|\n\n( *\})`)

// setSwitch makes a member the default, and keeps only the tests that use it. It returns the switch
// with its member, or an empty one if there is nothing to set.
func (d *draft) setSwitch(set Switch) (Switch, error) {
	param := d.definition("param", set.Param)
	if param == nil && set.Member == "" {
		return Switch{}, nil
	} else if param == nil {
		return set, fmt.Errorf("the spec has no parameter %s", set.Param)
	}
	enum := param.Type
	if enum != nil && enum.Kind == syntax.Name {
		if named := d.definition("type", enum.Text); named != nil {
			enum = named.Type
		}
	}
	if enum != nil && enum.Kind == syntax.EnumType {
		for _, label := range enum.Labels {
			set.members = append(set.members, label.Text)
		}
	}
	if !slices.Contains(set.members, param.Value.Text) {
		return set, fmt.Errorf("the parameter %s is not an enum with one of its members as the default", set.Param)
	}
	if set.Member == "" {
		set.Member = param.Value.Text
	}
	if !slices.Contains(set.members, set.Member) {
		return set, fmt.Errorf("%s has no value %q%s", set.Param, set.Member, spelling.Choices(set.Member, set.members))
	}
	d.replace(d.whole(param.Value), set.Member)
	isDefault := set.Member == param.Value.Text
	if !isDefault {
		d.announce(set, enum.Labels[slices.Index(set.members, set.Member)])
	}
	for _, decl := range d.file.Decls {
		if test, ok := decl.(*syntax.Test); ok {
			d.narrowTest(test, set, isDefault)
		}
	}
	return set, nil
}

func (d *draft) definition(keyword, name string) *syntax.Definition {
	for _, decl := range d.file.Decls {
		if def, ok := decl.(*syntax.Definition); ok && def.Keyword == keyword && def.Text == name {
			return def
		}
	}
	return nil
}

// announce opens the file with the member and its comment, since the text will show neither.
func (d *draft) announce(set Switch, member syntax.Span) {
	text := fmt.Sprintf("// With %s = %s", set.Param, set.Member)
	for _, comment := range d.file.Comments {
		if comment.At.Line == member.At.Line {
			text += ":" + strings.TrimPrefix(comment.Text, "//")
		}
	}
	d.edits = append(d.edits, edit{text: text + "\n\n"})
}

func (d *draft) narrowTest(test *syntax.Test, set Switch, isDefault bool) {
	i := slices.IndexFunc(test.Overrides, func(o syntax.Override) bool { return o.Name.Text == set.Param })
	if i < 0 {
		if !isDefault {
			d.removeItem(d.whole(test))
		}
		return
	}
	values := test.Overrides[i].Values
	if !slices.ContainsFunc(values, func(value *syntax.Expr) bool { return value.Text == set.Member }) {
		d.removeItem(d.whole(test))
		return
	}
	override := stretch{d.tokens.First(test.Overrides[i].Name), d.tokens.Last(values[len(values)-1])}
	if d.tokens.Text(override.last+1) == "," {
		override.last++
	} else if d.tokens.Text(override.first-1) == "," {
		override.first--
	}
	d.removeItem(override)
}

// mentions counts each word.
func (d *draft) mentions() map[string]int {
	counts := map[string]int{}
	for _, token := range d.tokens {
		counts[token.Text]++
	}
	return counts
}
