package spelling_test

import (
	"fmt"
	"testing"

	"github.com/mc/mc/model/spelling"
)

func ExampleSuggest() {
	fmt.Println(`unknown name "lockd"` + spelling.Suggest("lockd", []string{"leader", "locked"}))
	// Output: unknown name "lockd"; did you mean "locked"?
}

func ExampleChoices() {
	fmt.Println(`unknown fairness "x"` + spelling.Choices("x", []string{"weak", "strong"}))
	// Output: unknown fairness "x"; the choices are weak, strong
}

func ExampleClosest() {
	fmt.Println(spelling.Closest("mutual", []string{"progress", "mutex"}))
	// Output: mutex
}

// expect takes a map from each misspelt word to its suggestion, or to "" for none.
func expect(t *testing.T, suggest func(string, []string) string, known []string, cases map[string]string) {
	t.Helper()
	for name, want := range cases {
		if want != "" {
			want = `; did you mean "` + want + `"?`
		}
		if got := suggest(name, known); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSuggestsOnlyWhatIsNear(t *testing.T) {
	expect(t, spelling.Suggest, []string{"inside", "Idle", "N", "ring"}, map[string]string{
		"insde": "inside", "idle": "Idle", "n": "N", "rnig": "ring", "x": "", "waiting": "", "ring": "", "": "",
	})
}

func TestATieBetweenNamesGoesByCaseAndThenByTheAlphabet(t *testing.T) {
	for _, known := range [][]string{{"Seen", "sent", "seen"}, {"seen", "sent", "Seen"}} {
		expect(t, spelling.Suggest, known, map[string]string{"sen": "seen", "Sen": "Seen"})
	}
}

func TestArgumentsMayBeAbbreviated(t *testing.T) {
	known := []string{"chang-roberts", "--workers", "--faults", "--format", "test", "text"}
	expect(t, spelling.SuggestArgument, known, map[string]string{
		"roberts": "chang-roberts", "ro": "", "--WORK": "--workers", "--f": "", "tent": "test",
	})
}
