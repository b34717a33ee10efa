package topology

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/mc/mc/model/internal/plaintext"
)

// parseOneGraph returns the syntax tree of a Graphviz file.
func parseOneGraph(data []byte) (*ast.Graph, error) {
	text, err := plaintext.Decode(data)
	if err != nil || strings.ContainsAny(text, "\x00\uFFFD") {
		return nil, errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	// Graphviz reads "a" + "b" and a -> {b, c}, and the parser does not. The rewriting keeps the line numbers.
	file, err := dot.ParseString(withoutNodeLists(withStringsJoined(withoutComments(text))))
	if err != nil {
		return nil, syntaxError(err, text)
	}
	if len(file.Graphs) != 1 {
		return nil, fmt.Errorf("there are %d graphs in the file; keep one", len(file.Graphs))
	}
	return file.Graphs[0], nil
}

// syntaxError rewords the parser's error, whose type is internal. Its text is "LINE:COLUMN: error: PROBLEM".
func syntaxError(err error, text string) error {
	place, problem, found := strings.Cut(err.Error(), ": error: ")
	if !found {
		return fmt.Errorf("this is not DOT: %.200s", err)
	}
	digits, _, _ := strings.Cut(place, ":")
	line, _ := strconv.Atoi(digits)
	lastLine := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	problem = strings.Replace(problem, " graphx", " graph", 1) // the parser's name for the keyword
	return fmt.Errorf("line %d is not DOT: %.200s", min(line, lastLine), problem)
}

// Each pattern below also matches the tokens that could hide what it looks for, so as to pass over them.
// What is never closed matches too, or else the rest of the file would be searched again and again.
const (
	dotString     = `"(?:[^"\\]|\\.)*"?`
	dotHTML       = `<(?:[^<>]|<[^<>]*>)*>?`
	dotComment    = `(?://|#)[^\n]*|/\*.*?(?:\*/|$)`
	dotID         = `(?:` + dotString + `|` + dotHTML + `|-?[\w.[:^ascii:]]+)`
	dotNode       = dotID + `(?:\s*:\s*` + dotID + `)*` // with its port
	dotAttributes = `\[(?:` + dotString + `|` + dotHTML + `|[^\]"<])*`
)

var (
	comments   = regexp.MustCompile(`(?s)` + dotString + `|` + dotHTML + `|` + dotComment)
	oneString  = regexp.MustCompile(`(?s)` + dotString)
	stringSums = regexp.MustCompile(`(?s)` + dotHTML + `|` + dotString + `(?:\s*\+\s*` + dotString + `)*`)
	oneNode    = regexp.MustCompile(`(?s)` + dotNode + `|,`)
	nodeLists  = regexp.MustCompile(`(?s)` + dotAttributes + `|--|` + dotNode + `(\s*,\s*` + dotNode + `)*`)
)

func lineEndsOf(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// withoutComments leaves a comment that is never closed, for the parser to refuse.
func withoutComments(text string) string {
	return comments.ReplaceAllStringFunc(text, func(token string) string {
		unclosed := strings.HasPrefix(token, "/*") && !strings.HasSuffix(token[2:], "*/")
		if token[0] == '"' || token[0] == '<' || unclosed {
			return token
		}
		return " " + lineEndsOf(token)
	})
}

// withStringsJoined rewrites "a" + "b" as "ab".
func withStringsJoined(text string) string {
	return stringSums.ReplaceAllStringFunc(text, func(sum string) string {
		if sum[0] == '<' {
			return sum
		}
		parts := oneString.FindAllString(sum, -1)
		for i := 1; i < len(parts); i++ {
			parts[i-1], parts[i] = strings.TrimSuffix(parts[i-1], `"`), parts[i][1:]
		}
		return strings.Join(parts, "") + lineEndsOf(oneString.ReplaceAllString(sum, ""))
	})
}

// withoutNodeLists rewrites a, b as {a b} at the end of an edge, and elsewhere as a b.
func withoutNodeLists(text string) string {
	var result strings.Builder
	done := 0
	for _, match := range nodeLists.FindAllStringSubmatchIndex(text, -1) {
		start, end, hasComma := match[0], match[1], match[2] >= 0
		if !hasComma {
			continue
		}
		list := oneNode.ReplaceAllStringFunc(text[start:end], func(token string) string {
			if token == "," {
				return " "
			}
			return token
		})
		before, after := strings.TrimRight(text[:start], " \t\n"), strings.TrimLeft(text[end:], " \t\n")
		if isEdgeOperator(before[max(0, len(before)-2):]) || isEdgeOperator(after[:min(2, len(after))]) {
			list = "{" + list + "}"
		}
		result.WriteString(text[done:start] + list)
		done = end
	}
	return result.String() + text[done:]
}

func isEdgeOperator(text string) bool { return text == "--" || text == "->" }
