package syntax

import (
	"slices"
	"strconv"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/habit"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

func (p *parser) err() error {
	if len(p.errors) == 0 {
		return nil
	}
	return p.errors.Shortened()
}

// refuse makes the parser fail at a mistake that is understood. It returns false if the mistake is
// not reported, because it may follow from an earlier one.
func (p *parser) refuse(span Span, format string, args ...any) (reported bool) {
	if p.failed {
		return false
	}
	reports := p.reports(span.At.Line)
	p.failed, p.failedLine = true, span.At.Line
	p.failures++
	p.quiet = p.quiet || p.unbalanced
	if reports {
		p.errors = append(p.errors, diagnostic.At([]system.Source{p.source}, span.At, format, args...)...)
	}
	return reports
}

func (p *parser) lastError() *diagnostic.Error { return p.errors[len(p.errors)-1] }

// reports says whether a mistake on some line would be reported now.
func (p *parser) reports(line int) bool {
	return !p.failed && !p.trying && !p.quiet && line != p.failedLine && len(p.errors) <= diagnostic.MaxErrors
}

// failAt is refuse for a mistake that may be a habit. If the next token is bad, that is the cause.
func (p *parser) failAt(span Span, format string, args ...any) (reported bool) {
	if next := p.peek(0); next.kind == badToken {
		span, format, args = p.spanOf(next), "%s", []any{next.problem}
	}
	reported = p.refuse(span, format, args...)
	if reported {
		habit.Explain(p.lastError())
	}
	return reported
}

func (p *parser) expected(what string) {
	if p.atNewItem() && p.next > 0 {
		p.refuse(p.spanOf(p.peek(-1)), "expected %s after %q", what, p.peek(-1).text)
		return
	}
	p.failAt(p.spanOf(p.peek(0)), "expected %s, found %s", what, p.found())
}

// nearWord suggests a word for the token at position first, if the production can then read on from there.
func (p *parser) nearWord(first int, words []string, production func(*parser)) string {
	if !p.reports(p.tokens[first].line) {
		return ""
	}
	near := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return spelling.Suggest(p.tokens[first].text, []string{word}) == "" || !p.fits(first, word, production)
	})
	return spelling.Suggest(p.tokens[first].text, near)
}

func (p *parser) fits(first int, word string, production func(*parser)) bool {
	wrong := p.tokens[first]
	defer func() { p.tokens[first] = wrong }()
	p.tokens[first].kind, p.tokens[first].text, _ = lexeme(word)
	trial := &parser{
		source: p.source, file: newFile(), tokens: p.tokens, next: first, function: p.function, trying: true,
	}
	production(trial)
	return trial.failures == 0 && (trial.at(";", "}") || trial.peek(0).startsLine)
}

func (p *parser) found() string {
	if p.peek(0).kind == endToken {
		return "the end of the text"
	}
	return strconv.Quote(p.peek(0).text)
}
