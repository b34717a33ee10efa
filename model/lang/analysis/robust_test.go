package analysis_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/analysis"
	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/syntax"
)

// ask puts every question about one offset, and checks that the answers lie in their files.
func ask(t *testing.T, w workspace, name string, offset int) {
	t.Helper()
	defer func() {
		if failure := recover(); failure != nil {
			t.Fatalf("%v, at offset %d of:\n%s\n%s", failure, offset, w[name], debug.Stack())
		}
	}()
	d := w.open(t, name)
	inside := func(file string, r analysis.Range) {
		t.Helper()
		if r.Start < 0 || r.End < r.Start || r.End > len(w[file]) {
			t.Fatalf("%v lies outside %s:\n%s", r, file, w[file])
		}
	}
	diagnostics := d.Diagnostics()
	for _, diagnostic := range diagnostics {
		inside(name, diagnostic.Range)
		for _, fix := range d.Fixes(diagnostic) {
			inside(name, fix.Edits[0].Range)
		}
	}
	// A file that is read as part of its importer may have errors on its own.
	if _, err := check.Load(name, w.read); err == nil && diagnostics != nil ||
		err != nil && diagnostics == nil && !strings.Contains(name, "lib-") {
		t.Fatalf("the compiler says %v, and the editor %v, of:\n%s", err, diagnostics, w[name])
	}
	replace, _ := d.Complete(offset)
	inside(name, replace)
	hover, _ := d.Hover(offset)
	inside(name, hover.Range)
	declaration, _ := d.Definition(offset)
	inside(declaration.File, declaration.Range)
	for symbols := d.Outline(); len(symbols) > 0; symbols = append(symbols[1:], symbols[0].Children...) {
		s := symbols[0]
		inside(name, s.Range)
		if s.NameRange.Start < s.Start || s.NameRange.End > s.End {
			t.Fatalf("the name of %+v lies outside it:\n%s", s, w[name])
		}
	}
}

func TestEveryPrefixOfTheCatalogueGetsAnAnswer(t *testing.T) {
	all := catalogue(t)
	for _, name := range all.names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, w := all[name], workspace{}
			for _, file := range all.open(t, name).Files() {
				w[file] = all[file]
			}
			ends := make([]int, len(text)+1)
			for i := range ends {
				ends[i] = i
			}
			endsToken := map[int]bool{}
			for _, token := range codeTokens(text) {
				endsToken[token[1]] = true
			}
			for _, end := range sample(ends, 307) {
				w[name] = text[:end]
				// Inside a word, a comment or a space, the other answers are much like those at the last token.
				if endsToken[end] {
					ask(t, w, name, end)
				} else if errors := w.open(t, name).Diagnostics(); len(errors) == 0 && !parses(w[name]) {
					t.Fatalf("no error is shown for:\n%s", w[name])
				}
			}
		})
	}
}

var tokens = regexp.MustCompile(`//.*|"[^"\n]*"|[\pL\pN_]+|[=!<>+-]=|=>|->|&&|\|\||\.\.|\S`)

func codeTokens(text string) (list [][]int) {
	for _, token := range tokens.FindAllStringIndex(text, -1) {
		if !strings.HasPrefix(text[token[0]:], "//") {
			list = append(list, token)
		}
	}
	return list
}

// A lost token that breaks the syntax is one mistake. It can look like two, as when the rest of a
// line becomes the start of the next, but that must be rare.
func TestALostTokenSeldomGivesSeveralErrors(t *testing.T) {
	all := catalogue(t)
	broken, several := 0, 0
	for _, name := range all.names() {
		text := all[name]
		for _, token := range sample(codeTokens(text), 97) {
			changed := text[:token[0]] + " " + text[token[1]:]
			if parses(changed) {
				continue
			}
			broken++
			diagnostics := all.with(name, changed).open(t, name).Diagnostics()
			if len(diagnostics) == 0 {
				t.Errorf("%s has no error without the token at %d", name, token[0])
			} else if len(diagnostics) > 1 {
				several++
				t.Logf("%s without %q at %d: %v", name, text[token[0]:token[1]], token[0], diagnostics)
			}
		}
	}
	t.Logf("%d of %d mistakes gave several errors", several, broken)
	if several*100 > broken {
		t.Fail()
	}
}

var soups = flag.Int("soups", 1000, "how many random runs of words are put to an editor's questions")

// Random bytes seldom make a keyword, so this strings together the language's own words.
func TestRandomWordsGetAnAnswer(t *testing.T) {
	const others = `x x b s q X X.v up P M E A A(x) old len 0 1 "x.mc"
		{ { { } } } ( ( ) ) [ ] , , : : = = . .. => == - + ! ? ; && $ " /* enabled( count( {x} (x) [x]`
	words := slices.Concat(syntax.Keywords(), fixedWords, strings.Fields(others), []string{"\n", "\n "})
	places := []string{
		"@", "action a { @ }", "process P[2] { @ }", "process P { on M @ }", "invariant i: @", "var y: @",
		"cost c: max(@", "object O { op f(@", "def f(): int { match @", "refines r: X with @", "test \"t\" { @",
		"module Y { @", "faults @",
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range *soups {
		var soup []string
		for range 1 + random.IntN(9) {
			soup = append(soup, words[random.IntN(len(words))])
		}
		text := strings.Replace(places[random.IntN(len(places))], "@", strings.Join(soup, " "), 1)
		offset := random.IntN(len(text) + 1)
		if random.IntN(2) == 0 {
			text += "\n" + habitPrelude + "message M(a: E); type E = enum { A(x: int), B }"
		}
		ask(t, workspace{"a.mc": text, "x.mc": habitModule}, "a.mc", offset)
	}
}

func FuzzDocument(f *testing.F) {
	for name, text := range readAll(f, os.DirFS("../internal/check/testdata"), "*.mc", "errors/*.mc") {
		f.Add(text, len(name)*len(text)/100)
	}
	for _, habit := range habits(f) {
		f.Add(habitPrelude+habit.try, len(habitPrelude)+len(habit.try)/2)
	}
	f.Fuzz(func(t *testing.T, text string, offset int) {
		if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			t.Skip("the ranges of UTF-16 do not count its bytes")
		}
		w := workspace{"a.mc": text, "x.mc": habitModule}
		ask(t, w, "a.mc", offset)
		d := w.open(t, "a.mc")
		edits, err := d.Rename(offset, fresh)
		if _, broken := check.Load("a.mc", w.read); err == nil && broken == nil && !strings.Contains(text, fresh) {
			sameMeaning(t, w, w.edited(edits), "a.mc")
		}
	})
}

func BenchmarkDiagnostics(b *testing.B) {
	const unit = "process P%[1]d { var x = 0; action a when x < 3 { let y = x + 1; x = y } }\n"
	const other = "// A comment.\nvar v%[1]d: 0..3 = 0\ndef f%[1]d(a: int) = a + v%[1]d\n" +
		"action a%[1]d when f%[1]d(1) < 3 {\n    let y = v%[1]d + 1\n    v%[1]d = y\n}\n"
	inputs := workspace{"raft": catalogue(b)["agreement/raft.mc"]}
	inputs["raft half typed"] = strings.Replace(inputs["raft"], "votes += 1", "votes += q.", 1)
	for _, count := range []int{70, 700, 7000} {
		var text strings.Builder
		fmt.Fprintf(&text, unit, 0)
		for i := range count {
			fmt.Fprintf(&text, other, i)
		}
		inputs[fmt.Sprint(count)] = text.String()
		inputs[fmt.Sprint(count, " broken")] = strings.ReplaceAll(text.String(), "let y =", "let y :=")
		inputs[fmt.Sprint(count, " misspelt")] = strings.ReplaceAll(text.String(), "let y = v", "let y = w")
	}
	for _, name := range inputs.names() {
		b.Run(name, func(b *testing.B) {
			w := workspace{"a.mc": inputs[name]}
			b.SetBytes(int64(len(inputs[name])))
			for b.Loop() {
				w.open(b, "a.mc").Diagnostics()
			}
		})
	}
}
