package spectest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

// counter passes 2 after two steps and 4 after four, and divides by zero at Trap.
const counter = `
param Top = 5
param Trap = 99
var n: int = 0
action up when n < Top { n += (n - Trap) / (n - Trap) }
invariant below_two: n < 2
invariant below_four: n < 4
invariant signed: n >= 0
final done: n == Top
cost length: max(steps)
`

func ExampleRun() {
	spec, err := lang.Parse("counter.mc", counter+`test "overflows" { fails below_four; holds signed }`)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, result := range spectest.Run(context.Background(), spec.Tests(), spectest.Options{}) {
		fmt.Println(result.Test.Name, result.Verdict, len(result.Cases))
	}
	// Output: overflows holds 2
}

func runOne(ctx context.Context, t *testing.T, text string) spectest.Result {
	t.Helper()
	spec, err := lang.Parse("counter.mc", text)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range spectest.Run(ctx, spec.Tests(), spectest.Options{}) {
		return result
	}
	t.Fatal("no result")
	return spectest.Result{}
}

func TestJudging(t *testing.T) {
	for _, c := range []struct {
		name, test string
		want       properties.Verdict
		message    string
	}{
		{"all hold", "Top = 0..1", properties.Holds, "done holds"},
		{"one instance fails", "Top = 0..2", properties.Violated, "below_two is violated"},
		{
			"an earlier violation hides no later one", "fails below_two, below_four", properties.Holds,
			"below_four fails",
		},
		{"an earlier violation hides no pass", "fails below_two; holds signed, done", properties.Holds, "done holds"},
		{
			"each that should hold is judged", "holds below_two, below_four", properties.Violated,
			"below_four is violated",
		},
		{"another's violation does not satisfy fails", "fails signed", properties.Violated, "expects it to fail"},
		{"fails speaks of every instance", "Top = 3..5; fails below_four", properties.Violated, "expects it to fail"},
		{"an error does not satisfy fails", "Trap = 1; fails below_four", properties.Violated, "meets an error"},
		{"a bare figure is no expectation", "holds length", properties.Violated, "only reports a figure"},
		{"an error does not satisfy holds", "Trap = 1; holds signed", properties.Violated, "meets an error"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := runOne(t.Context(), t, counter+`test "it" { `+c.test+` }`)
			var messages []string
			for _, judged := range result.Cases {
				messages = append(messages, judged.Message)
			}
			all := strings.Join(messages, "\n")
			if result.Verdict != c.want || result.Err != nil || !strings.Contains(all, c.message) {
				t.Errorf("%v (%v), want %v with %q among:\n%s", result.Verdict, result.Err, c.want, c.message, all)
			}
		})
	}
}

func TestWhatIsInconclusivePassesNoTest(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	const doubling = "var n: int = 1\naction double { n = n * 2 }\ninvariant positive: n > 0\n"
	for _, expectation := range []string{"", "fails positive", "holds positive"} {
		for _, ctx := range []context.Context{t.Context(), cancelled} {
			result := runOne(ctx, t, doubling+`test "it" { `+expectation+` }`)
			if result.Verdict != properties.Inconclusive || result.Err != nil {
				t.Errorf("%q, context %v: %v (%v)", expectation, ctx.Err(), result.Verdict, result.Err)
			}
		}
	}
}

func TestASpecWithoutTestsIsGatedAtItsDefaults(t *testing.T) {
	for text, want := range map[string]string{
		counter:                            "[defaults violated]",
		counter + `test "own" { Top = 1 }`: "[own holds]",
		"var n = 0\naction up when n < 1 { n += 1 }": "[defaults violated]", // by deadlock
		"var n = 0\ninit { assert n > 0 }":           "[defaults violated]",
		"var n = 0\ndef twice() = 2 * n":             "[]",
	} {
		spec, err := lang.Parse("spec.mc", text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, result := range spectest.Run(t.Context(), spectest.Tests(spec), spectest.Options{}) {
			got = append(got, result.Test.Name, result.Verdict.String())
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%v, want %s, for:\n%s", got, want, text)
		}
	}
}

func TestATestThatCannotRunDoesNotPass(t *testing.T) {
	result := runOne(t.Context(), t, counter+"init { require Top != 1 }\n"+`test "it" { Top = 0..1 }`)
	if result.Err == nil || result.Verdict == properties.Holds {
		t.Errorf("%v (%v)", result.Verdict, result.Err)
	}
}
