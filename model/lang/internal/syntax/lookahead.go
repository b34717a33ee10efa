package syntax

import (
	"slices"
	"strings"
)

// Few words are reserved, so the parser looks ahead to tell a keyword from a name. Positions
// here count tokens from the next one, as peek does.

// pairBrackets sets the length of each token, so that a lookahead passes a bracket in one step.
func (p *parser) pairBrackets() {
	var open []int
	for i, t := range p.tokens {
		p.tokens[i].length = 1
		switch {
		case closers[t.text] != "":
			open = append(open, i)
		case len(open) > 0 && closers[p.tokens[open[len(open)-1]].text] == t.text:
			first := open[len(open)-1]
			open = open[:len(open)-1]
			p.tokens[first].length = i - first + 1
		}
	}
}

// atNewItem looks for a line such as "var x" or "send M". No expression goes on like that, so
// the line before it is unfinished.
func (p *parser) atNewItem() bool {
	word := p.peek(0)
	if !word.startsLine || word.kind != nameToken {
		return false
	}
	next := p.peek(1)
	named := next.kind == stringToken || next.kind == nameToken && !slices.Contains(wordsAfterAName, next.text)
	return named && !next.startsLine && slices.Contains(itemWords, word.text)
}

var (
	itemWords       = slices.Concat(DeclarationWords, StatementWords, []string{"op"})
	wordsAfterAName = append(strings.Fields("from weight within steps as symmetric on"), wordsAfterAValue...)
)

// after returns the position that follows a token, or a bracket with all that is in it.
func (p *parser) after(i int) int { return i + p.peek(i).length }

// find returns the first of some tokens from a position on, outside any further brackets.
// It returns "" if the enclosing bracket or the text ends first, or a bracket is never closed.
func (p *parser) find(from int, texts ...string) string {
	for i := from; !slices.Contains([]string{")", "]", "}", ""}, p.peek(i).text); i = p.after(i) {
		if slices.Contains(texts, p.peek(i).text) {
			return p.peek(i).text
		}
		if p.peek(i).length == 1 && closers[p.peek(i).text] != "" { // or each such line would search the whole file
			break
		}
	}
	return ""
}

// afterPattern returns the position that follows what may be a pattern, or i if none begins there.
func (p *parser) afterPattern(i int) int {
	end := i
	if p.peek(end).kind == nameToken {
		end++
		for p.peek(end).text == "." && p.peek(end+1).kind == nameToken {
			end += 2
		}
	}
	if p.peek(end).text == "(" {
		end = p.after(end)
	}
	return end
}

// atBinders looks for patterns, and then "in".
func (p *parser) atBinders() bool {
	for i := 0; p.afterPattern(i) > i; i++ {
		i = p.afterPattern(i)
		if p.peek(i).text != "," {
			return p.peek(i).text == "in"
		}
	}
	return false
}

// atFilter looks for binders with a condition. Without one, "f(x) in S" is a test.
func (p *parser) atFilter() bool {
	if !p.atBinders() {
		return false
	}
	next := p.find(0, ":", "where", "for", "forall", "exists", "let")
	return next == ":" || next == "where"
}

// atMatch looks for "match" and a value. Where that could also be a call, or a variable before a
// keyword, it looks for a brace with "=>" after the first pattern in it.
func (p *parser) atMatch() bool {
	subject := p.peek(1)
	startsValue := subject.kind == nameToken || subject.text == "self" || subject.text == "("
	if !p.at("match") || subject.startsLine || !startsValue {
		return false
	}
	if subject.text != "(" && !slices.Contains(wordsAfterAValue, subject.text) {
		return true
	}
	i := p.after(1)
	for p.peek(i).text != "{" {
		if p.peek(i).startsLine || slices.Contains(subjectEnds, p.peek(i).text) {
			return false
		}
		i = p.after(i)
	}
	return p.peek(max(p.afterPattern(i+1), i+2)).text == "=>"
}

var wordsAfterAValue = []string{"to", "when", "where", "of", "is", "with"}

var subjectEnds = []string{",", ";", ":", "=", ")", "]", "}", "&&", "||", "->", "==", "!=", "then", "else"}

// atMapType looks for "map[K]" and a type. Without the type it is an element of a constant named map.
func (p *parser) atMapType() bool {
	if !p.at("map") || p.peek(1).text != "[" {
		return false
	}
	i := 1
	for p.peek(i).text == "[" {
		i = p.after(i)
	}
	next := p.peek(i)
	negative := next.text == "-" && p.peek(i+1).kind == numberToken
	return !next.startsLine &&
		(next.kind == nameToken || next.kind == numberToken || next.text == "(" || next.text == "{" || negative)
}
