package plot_test

import (
	"encoding/xml"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/counterexamples/plot"
)

type circle struct {
	X     float64 `xml:"cx,attr"`
	Y     float64 `xml:"cy,attr"`
	Class string  `xml:"class,attr"`
}

// draw returns a series's figures and claims, without the legend's, and all text.
func draw(t *testing.T, s plot.Series) (figures, claims []circle, texts []string) {
	t.Helper()
	var out strings.Builder
	if err := plot.Write(&out, plot.Plot{Title: s.Name, Parameter: "N", Series: []plot.Series{s}}); err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Circles []circle `xml:"g>circle"`
		Texts   []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(out.String()), &picture); err != nil {
		t.Fatal(err)
	}
	for _, c := range picture.Circles {
		switch {
		case c.Y == picture.Circles[0].Y:
		case strings.Contains(c.Class, "hollow"):
			claims = append(claims, c)
		default:
			figures = append(figures, c)
		}
	}
	return figures, claims, picture.Texts
}

func TestFiguresAndClaimsShareALinearScale(t *testing.T) {
	figures, claims, texts := draw(t, plot.Series{Name: "<b>&\x00", Formula: "<= N * N", Points: []plot.Point{
		{X: 5, Y: 15, Claimed: new(25.0)}, {X: 2, Y: 3, Claimed: new(4.0)}, {X: 3, Y: 9, Claimed: new(9.0)},
	}})
	if len(figures) != 3 || len(claims) != 3 {
		t.Fatalf("figures %v, claims %v", figures, claims)
	}
	a, b, c := figures[0], figures[1], figures[2]
	if math.Abs(2*(b.X-a.X)-(c.X-b.X)) > 2 || math.Abs((a.Y-b.Y)-(b.Y-c.Y)) > 2 || a.Y <= b.Y {
		t.Errorf("(2, 3), (3, 9) and (5, 15) are drawn at %v", figures)
	}
	if claims[1].Y != b.Y || claims[2].Y >= c.Y {
		t.Errorf("claims at %v beside figures at %v", claims, figures)
	}
	for _, want := range []string{`<b>&\u0000`, "claimed: <= N * N", "N", "15"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no %q among %q", want, texts)
		}
	}
}

func TestUnboundedAndUndecidedAreNotDrawnAsNumbers(t *testing.T) {
	points := []plot.Point{{X: 1, Y: 1e18}, {X: 2, Y: math.Inf(1)}, {X: 3, Y: math.NaN()}}
	figures, _, texts := draw(t, plot.Series{Points: points})
	if len(figures) != 2 || figures[1].Y >= figures[0].Y ||
		!slices.Contains(texts, "unbounded") || !slices.Contains(texts, "undecided") {
		t.Errorf("figures %v, text %q", figures, texts)
	}
}

func TestOnePointIsEnoughButNoneIsRefused(t *testing.T) {
	figures, _, _ := draw(t, plot.Series{Points: []plot.Point{{}}})
	if len(figures) != 1 || figures[0].X <= 0 || figures[0].Y <= 0 {
		t.Errorf("drawn at %v", figures)
	}
	if plot.Write(io.Discard, plot.Plot{Series: []plot.Series{{}}}) == nil {
		t.Error("an empty plot was drawn")
	}
}
