package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"regexp"

	"github.com/mc/mc/counterexamples"
)

// viewerMark stands for the result of viewerHash in the source of the index.
const viewerMark = "{viewer}"

var viewerScript = regexp.MustCompile(`(?s)<script type="module">(.*?)</script>`)

// viewerHash names the trace viewer's script, which is the same for every trace. The viewer's frame
// inherits the page's Content-Security-Policy, and that allows no other inline script.
func viewerHash() (string, error) {
	render, err := counterexamples.RendererFor(".html")
	if err != nil {
		return "", err
	}
	var page bytes.Buffer
	if err := render(&page, &counterexamples.Trace{}); err != nil {
		return "", err
	}
	match := viewerScript.FindSubmatch(page.Bytes())
	if match == nil {
		return "", errors.New("the trace viewer's page has no module script")
	}
	// A browser hashes the script as its parser leaves it, and a checkout on Windows may have CRLF.
	hash := sha256.Sum256(bytes.ReplaceAll(match[1], []byte("\r\n"), []byte("\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(hash[:]), nil
}
