package viewer

import (
	"github.com/mc/mc/counterexamples/internal/diagram"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// A drawing is the diagram in one form. The script shows the form that fits the window.
type drawing struct {
	measures measures
	diagram  *diagram.Diagram
}

// measures are the Measures of script/data.js.
type measures struct {
	Captioned   bool   `json:"captioned"`
	Width       int    `json:"width"`
	Height      int    `json:"height"`
	Left        int    `json:"left"`
	Pitch       int    `json:"pitch"`
	Tops        []int  `json:"tops"`
	Bottoms     []int  `json:"bottoms"`
	Heads       string `json:"heads"`
	HeadsHeight int    `json:"headsHeight"`
}

// drawingsOf returns the compact form, and then the captioned one. A loop in which epochs rise has no
// captioned form, which would be right in only one lap.
func drawingsOf(run *wording.Description) []drawing {
	drawings := []drawing{draw(run, diagram.Compact)}
	if run.EpochRise() == 0 {
		drawings = append(drawings, draw(run, diagram.Captioned))
	}
	return drawings
}

func draw(run *wording.Description, form diagram.Form) drawing {
	d := diagram.LayOut(run, form)
	var heads svg.Canvas
	d.DrawHeads(&heads)
	m := measures{
		Captioned: form == diagram.Captioned, Width: d.Width, Height: d.Height,
		Heads: heads.String(), HeadsHeight: diagram.HeadsHeight,
	}
	m.Left, m.Pitch = d.Columns()
	m.Tops, m.Bottoms = d.Rows()
	return drawing{m, d}
}
