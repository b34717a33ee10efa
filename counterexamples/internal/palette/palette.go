// Package palette has the colours of every picture and of the viewer.
package palette

import (
	"strings"
)

// colors has each colour for a light background, and then for a dark one.
var colors = map[string][2]string{
	"paper":   {"#ffffff", "#0d1117"},
	"panel":   {"#f6f8fa", "#151b23"},
	"ink":     {"#1f2328", "#e6edf3"},
	"faint":   {"#656d76", "#9198a1"},
	"rule":    {"#d0d7de", "#3d444d"},
	"change":  {"#1a7f37", "#56d364"},
	"send":    {"#0969da", "#58a6ff"},
	"harm":    {"#cf222e", "#ff7b72"},
	"loop":    {"#8250df", "#bc8cff"},
	"warm":    {"#bc4c00", "#ffa657"},
	"now":     {"#fff3b880", "#bb800938"},
	"changed": {"#d1f7d9", "#2ea04345"},
	"blamed":  {"#ffe3e1", "#f8514933"},
	"faulty":  {"#ffebe9", "#f8514926"},
	"cursor":  {"#d4a72c", "#d4a72c"},
}

// Fill puts colours into a style sheet. It replaces ${send.light} and ${send.dark} by one
// colour, and ${send} by the CSS function that picks between the two.
func Fill(sheet string) string {
	var pairs []string
	for name, color := range colors {
		light, dark := color[0], color[1]
		pairs = append(pairs,
			"${"+name+".light}", light,
			"${"+name+".dark}", dark,
			"${"+name+"}", "light-dark("+light+", "+dark+")")
	}
	return strings.NewReplacer(pairs...).Replace(sheet)
}
