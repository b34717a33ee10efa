package viewer

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"

	"github.com/mc/mc/counterexamples/internal/wording"
)

// writeData writes the Data of script/data.js, a piece at a time, so that the page of a long run is never in memory.
func writeData(w io.Writer, run *wording.Description) error {
	encoder := json.NewEncoder(w) // escapes angle brackets, so that no text can end the script element
	fmt.Fprint(w, `{"run": `)
	if err := encoder.Encode(runDataOf(run)); err != nil {
		return err
	}
	fmt.Fprint(w, `, "steps": `)
	if err := writeList(w, encoder, stepsOf(withEpochsMarked(run))); err != nil {
		return err
	}
	// In a drawing the canvas has escaped the users' text. Escaping its tags too would double the size of the page.
	encoder.SetEscapeHTML(false)
	separator := `, "drawings": [`
	for _, d := range drawingsOf(run) {
		fmt.Fprint(w, separator, `{"measures": `)
		if err := encoder.Encode(d.measures); err != nil {
			return err
		}
		fmt.Fprint(w, `, "layers": `)
		if err := writeList(w, encoder, d.diagram.Layers); err != nil {
			return err
		}
		separator = "},"
	}
	fmt.Fprint(w, "}]}")
	return nil
}

// writeList writes a JSON list, with an encoder that writes to w.
func writeList[Item any](w io.Writer, encoder *json.Encoder, items iter.Seq[Item]) error {
	fmt.Fprint(w, "[")
	separator := ""
	for item := range items {
		fmt.Fprint(w, separator)
		if err := encoder.Encode(item); err != nil {
			return err
		}
		separator = ","
	}
	fmt.Fprint(w, "]")
	return nil
}
