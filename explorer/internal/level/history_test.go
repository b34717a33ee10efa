package level

import (
	"slices"
	"testing"
)

func TestLevelsAreFoundAgainHoweverLong(t *testing.T) {
	levels := [][]Span{
		{{7, 0, 1}},
		{{3, 0, markStates}, {7, 1, 3*markStates + 5}},
		{{7, 3*markStates + 6, 2}, {255, 0, 1 << 33}},
	}
	var marks []Mark
	for _, spans := range levels {
		marks = (&Level{Spans: spans}).AppendMarks(marks)
	}
	past := NewHistory(marks)
	for _, want := range slices.Backward(levels) {
		var got Level
		past.Pop(&got)
		if !slices.Equal(got.Spans, want) {
			t.Errorf("got %v, want %v", got.Spans, want)
		}
	}
}
