package service

import (
	"strings"

	"github.com/mc/mc/counterexamples"
)

// A Run is a trace as the viewer's page, and as JSON.
type Run struct {
	HTML string `json:"html"`
	JSON string `json:"json"`
}

// longestRun is the most steps that are sent whole. Each takes a few kilobytes, in several copies.
const longestRun = 10_000

func abridge(trace *counterexamples.Trace) *counterexamples.Trace {
	if len(trace.Steps) > longestRun {
		return trace.End("the run is too long for the playground; mc check --trace saves all of it")
	}
	return trace
}

// runOf returns nil for no trace.
func runOf(trace *counterexamples.Trace) (*Run, error) {
	if trace == nil {
		return nil, nil
	}
	html, err := render(trace, ".html")
	if err != nil {
		return nil, err
	}
	json, err := render(trace, ".json")
	return &Run{html, json}, err
}

func render(trace *counterexamples.Trace, suffix string) (string, error) {
	write, err := counterexamples.RendererFor(suffix)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = write(&text, trace)
	return text.String(), err
}
