package counterexamples_test

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mc/mc/counterexamples"
)

// startBrowser starts $CHROMIUM, or else the browser on PATH, off the network.
// The driver turns the sandbox off for root, and only then.
func startBrowser(t *testing.T) context.Context {
	var path string
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil && path == "" {
			path = found
		}
	}
	if path == "" {
		const message = "no browser to test the viewer in: install chromium, or set CHROMIUM to its path"
		if os.Getenv("CI") != "" {
			t.Fatal(message)
		}
		t.Skip(message)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1400, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

type page struct {
	*testing.T
	ctx context.Context
}

// open shows a trace, and fails the test if the page writes to the console.
func open(t *testing.T, browser context.Context, trace *counterexamples.Trace, fragment string) page {
	file := filepath.Join(t.TempDir(), "run.html")
	if err := os.WriteFile(file, []byte(render(t, trace, ".html")), 0o600); err != nil {
		t.Fatal(err)
	}
	p, console := page{t, browser}, chromedp.Console(browser)
	t.Cleanup(func() {
		p.want(`(console.log("done"), "")`, "")
		for message, err := range console {
			if err != nil || message.Text == "done" {
				break
			}
			t.Errorf("console: %v", message)
		}
	})
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), Fragment: fragment}
	p.do(chromedp.Navigate(address.String()))
	return p
}

func (p page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func (p page) want(script, want string) {
	p.Helper()
	if got, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+script+")")); err != nil || got != want {
		p.Errorf("%s: got %q, %v; want %q", script, got, err, want)
	}
}

// shows checks the text of all that a selector matches.
func (p page) shows(selector, want string) {
	p.Helper()
	p.want(`[...document.querySelectorAll("`+selector+`")].map((e) => e.textContent.trim()).join("|")`, want)
}

func TestViewer(t *testing.T) {
	browser := startBrowser(t)

	t.Run("steps by key and click", func(t *testing.T) {
		p := open(t, browser, read(stored()), "")
		p.shows("#position, .changed", "0 / 6")
		p.do(chromedp.KeyEvent(kb.ArrowRight))
		p.shows("#variables ins", "1|0|0")
		p.shows("#mail th, #mail td", "Node[0] → Node[1]|Claim(term: 1)")
		p.shows("#topology .halo, #topology .moved .change", "chief = 0|Claim(term: 1)")
		p.shows("#source .current", "action claim")
		p.do(chromedp.Click(chromedp.CSS("#next")))
		p.shows("#variables .harm, #source .current", "Node[1] (faulty)|on Claim")
		p.do(chromedp.KeyEvent(kb.End))
		p.shows("#position, #mail td, #source .blamed", "6 / 6|temporal settles")
		p.do(chromedp.KeyEvent("j"))
		p.shows("#position", "5 / 6") // round the loop
		p.do(chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.ArrowLeft))
		p.shows("#position", "0 / 6")
		p.do(chromedp.Click(chromedp.CSS("#layers > g:last-child > g:nth-of-type(4) circle")))
		p.shows("#position, #summary", "3 / 6|Node[0] receives Ack from Node[1]")
	})

	t.Run("keeps markup as text", func(t *testing.T) {
		p := open(t, browser, withMarkup(), "1")
		p.want(`[document.images.length, document.scripts.length]`, "0,2")
		for _, id := range []string{"explanation", "summary", "variables", "mail", "source", "file", "run"} {
			p.want(`document.getElementById("`+id+`").textContent.includes("<img src=x")`, "true")
		}
	})

	t.Run("marks entries, fields and outages", func(t *testing.T) {
		p := open(t, browser, read(stored2()), "3")
		p.shows("#variables del", "\"old\": (0, false)|1|\"אב\"\u200e|1")
		p.shows("#variables ins", "2|\"new\": (0, false)|\"גד\"\u200e|2")
		p.shows("#outages div", "the network is split: Node[0] | Node[1], Node[2]")
		p.shows("#topology .side-2 .strong.middle", "Node[1]|Node[2]")
		p.do(chromedp.KeyEvent(kb.End))
		p.shows("#variables ins", "Accept(ballot: 2, tag: false)|1: {}")
		p.shows("#outages div", "the link between Node[0] and Node[2] has failed")
	})

	t.Run("follows the abstract system", func(t *testing.T) {
		p := open(t, browser, read(storedRefinement()), "1")
		p.shows("#abstract td, #comparison .current", "false|0")
		p.do(chromedp.KeyEvent(kb.ArrowRight))
		p.shows("#comparison .current td:nth-child(3), #abstract .changed", "Door unlock|Door swing|true|1")
		p.do(chromedp.Click(chromedp.CSS("#comparison tr.harm")))
		p.shows("#position, #abstract .changed", "3 / 3|0")
	})

	t.Run("goes to the steps of a call", func(t *testing.T) {
		p := open(t, browser, read(storedHistory()), "")
		p.shows("#calls .harm text", `Getter get() → "old"|not in the order`)
		p.want(`document.querySelectorAll("#layers .bar").length`, "3")
		p.do(chromedp.Click(chromedp.CSS(`#calls [data-step="2"]`)))
		p.shows("#position, #comparison tr.current td:first-child", "2 / 4|2nd")
	})

	for name, file := range map[string]string{"refinement": storedRefinement(), "history": storedHistory()} {
		t.Run("keeps markup as text in a "+name, func(t *testing.T) {
			p := open(t, browser, comparedWithMarkup(file), "2")
			p.want(`[document.images.length, document.scripts.length]`, "0,2")
			p.want(`document.getElementById("comparison").textContent.includes("<img src=x")`, "true")
		})
	}

	t.Run("lays out only what is near in a long run", func(t *testing.T) {
		p := open(t, browser, counting(5000), "2500")
		p.shows("#variables ins", "2500")
		p.do(chromedp.KeyEvent(kb.End))
		p.shows("#variables ins", "5000")
		p.want(`document.querySelectorAll("#layers circle").length < 200`, "true")
		p.want(`document.getElementById("layers").textContent.includes("4999 → 5000")`, "true")
	})

	t.Run("opens a run with nothing in it", func(t *testing.T) {
		open(t, browser, &counterexamples.Trace{}, "").shows("#position", "0 / 0")
	})
}
