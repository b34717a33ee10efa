package wording

import (
	"github.com/mc/mc/model/system"
)

// A Paragraph is one move in the caption of a step: who does what, and then the effects.
type Paragraph struct {
	Head    Line // its Text may be empty
	Effects []Line
	At      system.Position
}

// Caption words step i for a diagram, given all or some of its Parts.
func (d *Description) Caption(i int, parts []Part) []Paragraph {
	var caption []Paragraph
	if i == 0 {
		caption = append(caption, Paragraph{Head: Line{d.StartWords(), Strong}})
	}
	for _, p := range parts {
		head := p.Action
		if p.Process != system.TopLevel {
			head = d.Label(p.Process) + "  " + p.Action
		}
		caption = append(caption, Paragraph{Line{head, p.Tone()}, p.Effects, p.Move.At})
	}
	for _, step := range d.Abstract[i] {
		caption = append(caption, Paragraph{Head: Line{d.AbstractName() + "  " + step.Words(), step.Tone}})
	}
	return caption
}

// BriefCaption is the Caption of step i, without the values of the variables in the start.
func (d *Description) BriefCaption(i int) []Paragraph {
	if i > 0 {
		return d.Caption(i, d.Parts(i))
	}
	var parts []Part
	for _, p := range d.Parts(0) {
		if len(p.Effects) > 0 {
			parts = append(parts, Part{Process: p.Process, Effects: p.Effects})
		}
	}
	return d.Caption(0, parts)
}
