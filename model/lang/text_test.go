package lang_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
	"github.com/mc/mc/specs"
)

func ExampleFormat() {
	text, err := lang.Format("a.mc", []byte("action tick when n<3{n+=1;}"))
	fmt.Print(string(text), err)
	// Output:
	// action tick when n < 3 { n += 1 }
	// <nil>
}

func ExampleSpec_FoldedText() {
	spec, _ := lang.Parse("a.mc", `param bug: enum { None, Eager } = None
		var n = 0
		action tick when n < 3 || bug == Eager { n += 1 }`)
	text, err := spec.FoldedText("bug", "")
	fmt.Print(text, err)
	// Output:
	// var n = 0
	// action tick when n < 3 { n += 1 }
	// <nil>
}

// A variant is a text that stands for a spec, with some parameters set.
type variant struct {
	text   string
	params []string
}

var (
	bugEnum     = regexp.MustCompile(`(?s)param bug: enum \{.*?\}`)
	bugMember   = regexp.MustCompile(`(?m)^    (\w+)`)
	mentionsBug = regexp.MustCompile(`(?m)^[^/"\n]*\bbug\b`)
)

// Every text must load. Without -whole-catalogue, only those of a few specs are run, on their first test.
func TestTextsOfTheCatalogueBehaveAsTheirSpecs(t *testing.T) {
	for i, entry := range specs.All() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			spec, err := lang.LoadFS(specs.FS, entry.Path)
			if err != nil {
				t.Fatal(err)
			}
			runs := *wholeCatalogue || i%15 == 0
			for _, v := range variantsOf(t, spec, runs) {
				alone, err := lang.Parse("alone.mc", v.text)
				if err != nil {
					t.Fatal(err)
				}
				tests := alone.Tests()
				if v.params == nil && len(tests) == 0 {
					t.Errorf("no test is left in:\n%s", v.text)
				}
				if !runs {
					continue
				} else if !*wholeCatalogue {
					tests = tests[:min(len(tests), 1)]
				}
				for _, test := range tests {
					compareTest(t, spec, test, v.params)
				}
			}
		})
	}
}

// variantsOf returns the whole text, the folded default, and with bugs the folded text of each.
func variantsOf(t *testing.T, spec *lang.Spec, bugs bool) []variant {
	whole, err := spec.Text()
	if err != nil {
		t.Fatal(err)
	}
	variants := []variant{{text: whole}}
	members := []string{""}
	for _, match := range bugMember.FindAllStringSubmatch(bugEnum.FindString(whole), -1) {
		members = append(members, match[1])
	}
	if slices.Contains(spec.Params(), "bug") && len(members) < 3 {
		t.Fatalf("found only the members %q", members)
	}
	if !bugs {
		members = members[:1]
	}
	for _, member := range slices.DeleteFunc(members, func(member string) bool { return member == "None" }) {
		text, err := spec.FoldedText("bug", member)
		if err != nil || mentionsBug.MatchString(text) {
			t.Fatalf("bug=%s: %v\n%s", member, err, text)
		}
		if formatted, _ := lang.Format("a.mc", []byte(text)); string(formatted) != text {
			t.Errorf("bug=%s is not formatted:\n%s", member, text)
		}
		v := variant{text: text}
		if member != "" {
			v.params = []string{"bug=" + member}
		}
		variants = append(variants, v)
	}
	return variants
}

// compareTest checks that a test passes, and that its instances are like those of its namesake in the spec.
func compareTest(t *testing.T, spec *lang.Spec, test lang.Test, params []string) {
	i := slices.IndexFunc(spec.Tests(), func(other lang.Test) bool { return other.Name == test.Name })
	if i < 0 {
		t.Fatalf("the spec has no test %q", test.Name)
	}
	// A bug may ignore a variable, which slicing can see only in the folded text.
	options := properties.Options{
		Only: slices.Concat(test.Fails, test.Holds), Engine: properties.Explicit, Workers: 1, NoSlicing: params != nil,
	}
	if got, want := outcomes(t, test, nil, options), outcomes(t, spec.Tests()[i], params, options); got != want {
		t.Errorf("test %q with %v:\n got %s\nwant %s", test.Name, params, got, want)
	}
	if !*wholeCatalogue {
		return
	}
	for _, result := range spectest.Run(t.Context(), []lang.Test{test}, spectest.Options{}) {
		if result.Verdict != properties.Holds {
			t.Errorf("test %q with %v is %v (error: %v)", test.Name, params, result.Verdict, result.Err)
		}
	}
}

// outcomes gives the counts and verdicts of a test's first instance, or with -whole-catalogue of its first few.
func outcomes(t *testing.T, test lang.Test, params []string, options properties.Options) string {
	instances, err := test.Instances(lang.Setting{Params: params})
	if err != nil {
		t.Fatal(err)
	}
	count := 1
	if *wholeCatalogue {
		count = 3
	}
	var text strings.Builder
	for _, instance := range instances[:min(len(instances), count)] {
		sys, err := instance.System(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		report, err := properties.Check(t.Context(), sys, options)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&text, "%d states, %d transitions:", report.States, report.Transitions)
		for _, result := range report.Results {
			fmt.Fprintf(&text, " %s %v;", result.Name, result.Verdict)
		}
	}
	return text.String()
}

func TestTextIncludesEachFileOnceAndWithoutItsTests(t *testing.T) {
	files := fstest.MapFS{
		"a.mc": {Data: []byte("import \"lib/b.mc\"; import \"lib/c.mc\"\n" +
			"import \"lib/b.mc\" as B(C=2)\ntest \"a\" {}")},
		"lib/b.mc":   {Data: []byte("import \"c.mc\"\nconst D = C\n// Why.\ntest \"b\" {}")},
		"lib/c.mc":   {Data: []byte("param C = 1 // last")},
		"clash.mc":   {Data: []byte("import \"fair.mc\"\nfairness none")},
		"fair.mc":    {Data: []byte("fairness strong")},
		"integer.mc": {Data: []byte("param bug = 1")},
	}
	load := func(name string) *lang.Spec {
		spec, err := lang.LoadFS(files, name)
		if err != nil {
			t.Fatal(err)
		}
		return spec
	}
	text, err := load("a.mc").Text()
	counts := map[string]int{"import": 0, "param C = 1 // last": 2, "module B(C = 2) {": 1, "test": 1, "Why": 0}
	for part, want := range counts {
		if err != nil || strings.Count(text, part) != want {
			t.Errorf("want %q %d times (error: %v):\n%s", part, want, err, text)
		}
	}
	if text, err := load("clash.mc").Text(); err == nil {
		t.Errorf("an overridden assumption gives:\n%s", text)
	}
	if text, err := load("integer.mc").FoldedText("bug", ""); err == nil {
		t.Errorf("an integer is folded to:\n%s", text)
	}
}

func TestFoldingKeepsTheGroupingAndTheEffects(t *testing.T) {
	const declarations = "var a = true\nvar b = true\nvar n = 0\n"
	for _, c := range [][2]string{
		{"n = 2 * (if bug == X then 1 else n + 1)", "n = 2 * (n + 1)"},
		{"n = 2 - if bug == X then 1 else n - 1", "n = 2 - (n - 1)"},
		{"n = 2 + (match bug { X => 1, else => n * 3 })", "n = 2 + n * 3"},
		{"a = (bug == X || exists c in bool: c) && b", "a = (exists c in bool: c) && b"},
		{"a = !(bug == None && (a || b))", "a = !(a || b)"},
		{"a = b && (bug == X || (a && b))", "a = b && a && b"},
		{"a = if n > 0 then bug == X else bug != X", "a = !(n > 0)"},
		{"a = if n > 0 then bug == None else bug != X", "a = true"},
		{"if (if a then bug == X else bug != None) { n = 1 }; n = 2", "n = 2"},
		{"a = a -> bug == X", "a = a -> false"},
		{"a = true || b", "a = true || b"},
		{"let c = n > 0; a = bug == X && c", "a = false"},
		{"if a { n = 1 } else if bug == X { n = 2 }", "if a { n = 1 }"},
		{"if a { n = 1 } else if bug != X { n = 2 } else { n = 3 }", "if a { n = 1 } else { n = 2 }"},
		{"if bug == X { n = 1 } else if a { n = 2 }", "if a { n = 2 }"},
		{"if a { if bug == X { n = 1 } }; while bug == X { n = 1 }; require bug != X; n = 2", "n = 2"},
		{"for i in 0..1 where bug == X { n = i }; choose c in bool: bug != X; a = c", "choose c in bool; a = c"},
		{"choose c in bool: bug == X; require bug == X", "choose c in bool: false; require false"},
		{"match bug { X => n = 1, None => { n = 2; b = a } }", "n = 2; b = a"},
	} {
		const others = "invariant uses: a || b || n == 0\n"
		text := "param bug: enum { None, X } = None\n" + declarations + "action go { " + c[0] + " }\n" + others
		spec, err := lang.Parse("a.mc", text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := spec.FoldedText("bug", ""); got != declarations+"action go { "+c[1]+" }\n"+others {
			t.Errorf("%s: want %s, got (error: %v):\n%s", c[0], c[1], err, got)
		}
	}
}
