package counterexamples_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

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

// A window is a size of the browser's window, in pixels.
type window struct{ width, height int64 }

var (
	laptop   = window{1280, 800}
	halfPane = window{700, 550}
	phone    = window{390, 844}
)

// open shows a trace in a laptop's window.
func open(t *testing.T, browser context.Context, trace *counterexamples.Trace, fragment string) page {
	return openHTML(t, browser, render(t, trace, ".html"), fragment)
}

// openHTML shows a page, and fails the test if it writes to the console. It adds the functions of testdata/in_view.js.
func openHTML(t *testing.T, browser context.Context, html, fragment string) page {
	file := filepath.Join(t.TempDir(), "run.html")
	if err := os.WriteFile(file, []byte(html), 0o600); err != nil {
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
	p.do(chromedp.EmulateViewport(laptop.width, laptop.height), chromedp.Navigate(address.String()))
	p.want("(() => {"+string(must(os.ReadFile("testdata/in_view.js")))+"\n})()", "undefined")
	return p
}

// resize changes the window, and waits until the page has been drawn in it.
func (p page) resize(w window) {
	p.Helper()
	p.do(chromedp.EmulateViewport(w.width, w.height))
	p.await(fmt.Sprint("innerWidth === ", w.width))
}

// await waits until a condition holds in two frames running.
func (p page) await(condition string) {
	p.Helper()
	p.want("await until(() => "+condition+")", "true")
}

func (p page) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p page) press(keys ...string) {
	p.Helper()
	for _, key := range keys {
		p.do(chromedp.KeyEvent(key))
	}
}

func (p page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func (p page) want(script, want string) {
	p.Helper()
	evaluate := chromedp.Evaluate[string]("(async () => String("+script+"))()", chromedp.EvalAwaitPromise)
	if got, err := chromedp.Run(p.ctx, evaluate); err != nil || got != want {
		p.Errorf("%.200s: got %q, %v; want %q", script, got, err, want)
	}
}

// shows checks the text of all that a selector matches.
func (p page) shows(selector, want string) {
	p.Helper()
	p.want(`[...document.querySelectorAll("`+selector+`")].map((e) => e.textContent.trim()).join("|")`, want)
}
