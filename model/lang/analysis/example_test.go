package analysis_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/mc/mc/model/lang/analysis"
)

func Example() {
	const text = "var turns = 0 // taken so far\naction take { turns = trns + 1 }\n"
	read := func(string) ([]byte, error) { return []byte(text), nil }
	document, err := analysis.Open("game.mc", analysis.Files{Read: read})
	if err != nil {
		log.Fatal(err)
	}
	for _, diagnostic := range document.Diagnostics() {
		fmt.Println(diagnostic.Range, diagnostic.Message)
		fmt.Println(document.Fixes(diagnostic)[0].Title)
	}
	hover, _ := document.Hover(strings.LastIndex(text, "turns"))
	fmt.Println(hover.Declaration, "//", hover.Comment)
	// Output:
	// {52 56} unknown name "trns"; did you mean "turns"?
	// Change to turns
	// var turns: int = 0 // taken so far
}
