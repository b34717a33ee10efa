package viewer

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed script/*.js
var modules embed.FS

// importOrTypes matches what the page does without: an import, or a JSDoc comment.
var importOrTypes = regexp.MustCompile(`(?ms)^import [^;]*;\n|^ */\*\*.*?\*/\n`)

// script joins the modules into one, since a page that is one file cannot import. So no two of them may declare
// the same name, and only main.js may use another module while it loads.
func script() (string, error) {
	entries, err := fs.ReadDir(modules, "script")
	if err != nil {
		return "", err
	}
	var libraries strings.Builder
	var main []byte
	for _, entry := range entries {
		text, err := modules.ReadFile("script/" + entry.Name())
		if err != nil {
			return "", err
		}
		if entry.Name() == "main.js" {
			main = text
		} else {
			libraries.Write(text)
		}
	}
	joined := strings.ReplaceAll(libraries.String()+string(main), "\r\n", "\n")
	return importOrTypes.ReplaceAllString(joined, ""), nil
}
