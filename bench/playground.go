package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// largeBrowserModels take about as long as a million states do, or longer.
var largeBrowserModels = []subject{
	filterLock, ricartAgrawala, bakery, goBackN,
	{spec: models + "german", full: "N=4"},
	{spec: protocols + "lease", full: "L=4 Margin=2", only: "exclusive"},
	{spec: catalogue + "clocks/berkeley", test: "four clocks"},
}

// smallBrowserModels are what a class would check first.
var smallBrowserModels = []subject{
	{spec: catalogue + "election/chang-roberts"},
	{spec: catalogue + "agreement/two-phase"},
	{spec: catalogue + "agreement/paxos"},
	{spec: catalogue + "agreement/raft"},
	{spec: catalogue + "mutex/ricart-agrawala"},
	{spec: catalogue + "stabilization/dijkstra-k-state"},
}

// playground times a check in Chromium beside the same check on one worker.
func (b *bench) playground() {
	if _, err := os.Stat(filepath.Join(b.root, "cmd/playground/node_modules")); err != nil {
		_, _ = fmt.Fprintln(b.log,
			`the suite playground is left out; install Chromium, and run "npm ci" in cmd/playground`)
		return
	}
	site := filepath.Join(b.work, "site")
	_, failure := b.execute(b.root, 0, "go", "run", "./cmd/playground", "--out", site)
	b.table("The playground's download", "files", "MB").add("download", "all, as built", func(r *row) []string {
		bytes, err := folderBytes(site)
		r.err = cmp.Or(failure, err)
		return []string{fmt.Sprintf("%.2f (target under 6)", float64(bytes)/1e6)}
	})

	compare := func(title string, models []subject, judge func(float64) string) {
		t := b.table(title, "model", "states", "1 worker", "Chromium", "Chromium / 1 worker")
		for _, model := range models {
			t.add(model.name(), b.label(model), func(r *row) []string {
				r.err = failure
				native, browser := r.check(model.on(auto), "--workers", "1"), r.checkInBrowser(site, model)
				r.agree(native, browser)
				slowdown := judge(browser.seconds / native.seconds)
				return []string{count(native.states), native.duration(), browser.duration(), slowdown}
			})
		}
	}
	if b.quick {
		compare("A check in the browser", []subject{filterLock}, atMost(4).judge)
		return
	}
	compare("Large checks in the browser", largeBrowserModels, atMost(4).judge)
	noTarget := func(slowdown float64) string { return ratio(slowdown, 1) }
	compare("Small checks in the browser", smallBrowserModels, noTarget)
}

func folderBytes(folder string) (bytes int64, err error) {
	err = filepath.Walk(folder, func(_ string, file fs.FileInfo, err error) error {
		if err == nil && !file.IsDir() {
			bytes += file.Size()
		}
		return err
	})
	return bytes, err
}

// checkInBrowser measures how long a page that has just loaded waits for a report.
func (r *row) checkInBrowser(site string, s subject) measure {
	once := func() (measure, error) {
		job, err := r.writeJob(s)
		if err != nil {
			return measure{}, err
		}
		m, err := r.execute(r.root, 0, "node", "cmd/playground/engine/test/measure.js", site, job)
		if err != nil {
			return m, err
		}
		var timed struct {
			Seconds float64
			Report  json.RawMessage
		}
		err = json.Unmarshal(m.output, &timed)
		return withReport(measure{seconds: timed.Seconds, output: timed.Report}, err)
	}
	return r.take(func() (measure, error) { return r.repeat(once) })
}

// writeJob writes a subject as the playground's CheckJob, and returns the name of the file.
func (b *bench) writeJob(s subject) (string, error) {
	text, err := os.ReadFile(filepath.Join(b.root, s.spec+".mc"))
	if err != nil {
		return "", err
	}
	params := map[string]string{}
	for _, param := range b.params(s) {
		name, value, _ := strings.Cut(param, "=")
		params[name] = value
	}
	// The command line finds witnesses too, since its report is JSON.
	job := map[string]any{
		"path": strings.TrimPrefix(s.spec, catalogue) + ".mc", "text": string(text), "witnesses": true,
		"setting": map[string]any{"params": params, "test": s.test},
	}
	if s.only != "" {
		job["only"] = strings.Split(s.only, ",")
	}
	encoded, err := json.Marshal(job)
	if err != nil {
		return "", err
	}
	name := filepath.Join(b.work, "job.json")
	return name, os.WriteFile(name, encoded, 0o644)
}
