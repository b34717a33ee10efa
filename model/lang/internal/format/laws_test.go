package format_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mc/mc/model/lang/internal/format"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/specs"
)

var seeds = flag.Uint64("seeds", 5, "how many random specs and layouts to format")

func parse(text string) (*syntax.File, error) {
	source, err := syntax.Decode("a.mc", []byte(text))
	if err != nil {
		return nil, err
	}
	return syntax.Parse(source)
}

// checkedFormat formats a text, and checks the three laws: the result has the same tree and the same
// comments, and formatting it changes nothing.
func checkedFormat(t *testing.T, text string) string {
	t.Helper()
	got, err := format.File("a.mc", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	before, _ := parse(text)
	after, err := parse(got)
	if err != nil {
		t.Fatalf("%v\nin the result for:\n%s", err, text)
	}
	if !sameTree(reflect.ValueOf(before.Decls), reflect.ValueOf(after.Decls)) {
		t.Fatalf("the tree has changed:\n%s", udiff.Unified("before", "after", text, got))
	}
	sameWords := func(a, b syntax.Span) bool { return strings.TrimSpace(a.Text) == b.Text }
	if !slices.EqualFunc(before.Comments, after.Comments, sameWords) {
		t.Fatalf("the comments have changed:\n%s", udiff.Unified("before", "after", text, got))
	}
	if again, err := format.File("a.mc", []byte(got)); again != got {
		t.Fatalf("a second formatting differs (%v):\n%s", err, udiff.Unified("once", "twice", got, again))
	}
	return got
}

// sameTree compares all fields by reflection, and so shares nothing with the printer's own walk.
func sameTree(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return a.IsValid() == b.IsValid() && !a.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return sameTree(a.Elem(), b.Elem())
	case reflect.Slice:
		same := a.Len() == b.Len() && a.IsNil() == b.IsNil()
		for i := 0; same && i < a.Len(); i++ {
			same = sameTree(a.Index(i), b.Index(i))
		}
		return same
	case reflect.Struct:
		if span, ok := a.Interface().(syntax.Span); ok {
			return sameSpan(span, b.Interface().(syntax.Span))
		}
		same := true
		for i := 0; same && i < a.NumField(); i++ {
			same = sameTree(a.Field(i), b.Field(i))
		}
		return same
	case reflect.Map: // of positions
		return a.Len() == b.Len()
	}
	return a.Equal(b)
}

// sameSpan compares a single token exactly. The tokens of a longer span are in the nodes below it.
func sameSpan(a, b syntax.Span) bool {
	if a.Text == b.Text {
		return true
	}
	return len(syntax.Tokenize(system.Source{Text: b.Text})) > 1 && len(a.Text) > 1
}

// beforeTokens inserts a text before each token.
func beforeTokens(text string, insert func() string) string {
	var out strings.Builder
	done := 0
	for _, token := range syntax.Tokenize(system.Source{Text: text}) {
		out.WriteString(text[done:token.Offset] + insert())
		done = token.Offset
	}
	return out.String() + text[done:]
}

func TestTheCatalogueIsFormatted(t *testing.T) {
	paths, err := fs.Glob(specs.FS, "*/*.mc")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no specs: %v", err)
	}
	for _, path := range paths {
		text := contents(t, "../../../../specs/"+path)
		if got := checkedFormat(t, text); got != text {
			t.Errorf("run \"mc fmt -w specs\":\n%s", udiff.Unified(path, "formatted", text, got))
		}
	}
}

func TestLawsOnTheSpecsOfOtherTests(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/*/*.mc")
	if len(paths) == 0 {
		t.Fatal("no specs")
	}
	for _, path := range paths {
		checkedFormat(t, contents(t, path))
	}
}

func TestLawsOnRandomSpecsInRandomLayouts(t *testing.T) {
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(seed, 1))
		concrete, _ := specgen.GeneratePair(seed)
		mixed := specgen.Generate(seed, specgen.Mixed(seed))
		for _, text := range []string{mixed, specgen.GenerateCalls(seed), concrete} {
			want := checkedFormat(t, text)
			wantFormatted(t, beforeTokens(text, func() string { return strings.Repeat("\t", random.IntN(2)) }), want)
			for range 10 {
				tokens := syntax.Tokenize(system.Source{Text: text})
				at := tokens[random.IntN(len(tokens))].Offset
				changed := text[:at] + gaps[random.IntN(len(gaps))] + text[at:]
				if _, err := parse(changed); err == nil {
					text = changed
				}
			}
			checkedFormat(t, text)
		}
	}
}

var gaps = []string{"\n", " // a\n", "\n\n// b\n\n// c\n", ";\n"}

func TestLawsWithALineEndOrACommentBetweenAnyTwoTokens(t *testing.T) {
	grammar := contents(t, "testdata/grammar.mc")
	file, err := parse(grammar)
	if err != nil {
		t.Fatal(err)
	}
	tried := 0
	for _, decl := range file.Decls {
		text := file.Extents[decl].Text
		for i, token := range syntax.Tokenize(system.Source{Text: text}) {
			for _, gap := range []string{gaps[i%2], gaps[2+i%2]} {
				changed := text[:token.Offset] + gap + text[token.Offset:]
				if _, err := parse(changed); err == nil {
					checkedFormat(t, changed)
					tried++
				}
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d layouts could be parsed", tried)
	}
}

func FuzzFormat(f *testing.F) {
	for part := range strings.SplitSeq(contents(f, "testdata/grammar.mc"), "\n\n") {
		f.Add(part)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, bad := parse(text)
		_, err := format.File("a.mc", []byte(text))
		switch {
		case bad != nil && err == nil:
			t.Fatalf("formatted in spite of %v", bad)
		case bad != nil, err != nil && strings.Contains(err.Error(), "not UTF-8"):
		case err != nil && strings.Contains(text, "map"): // see TestWhatCannotBeKeptIsRefused
		case strings.Count(text, "struct") < 10: // sameTree visits a shared type once for each field
			checkedFormat(t, text)
		}
	})
}

func BenchmarkFormat(b *testing.B) {
	grammar := strings.ReplaceAll(contents(b, "testdata/grammar.mc"), "    ", "\t")
	for _, copies := range []int{1, 14, 196} {
		text := []byte(strings.Repeat(grammar, copies))
		b.Run(fmt.Sprint(len(text)), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := format.File("a.mc", text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
