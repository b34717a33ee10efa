//go:build unix

package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the output in transcripts and docs")

// binary is the real program, alone in its folder.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "mc-test")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary = filepath.Join(folder, "mc")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
		os.Exit(1)
	}
	m.Run()
}

// shell prepares a command line that finds the program on its path.
func shell(folder, line string) *exec.Cmd {
	command := exec.Command("sh", "-c", line)
	command.Dir = folder
	command.Env = []string{
		"PATH=" + filepath.Dir(binary) + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + folder, "LC_ALL=C",
	}
	return command
}

func TestTranscripts(t *testing.T) { runPages(t, true, "testdata/*.md") }

func TestDocs(t *testing.T) { runPages(t, false, "../../README.md", "../../docs/*.md") }

// runPages runs Markdown pages, each in an empty folder. Their fenced blocks mean:
//
//	```console         commands after "$ ", each followed by its output, in which
//	                   a line "..." stands for any lines and timings do not count
//	```mc file=NAME    write a file
//	```mc append=NAME  add to a file, after an empty line
//	```diff edit=NAME  change a file
//
// With statuses, the output of a command that fails ends in "[exit N]".
func runPages(t *testing.T, statuses bool, patterns ...string) {
	for _, pattern := range patterns {
		pages, err := filepath.Glob(pattern)
		if err != nil || len(pages) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, path := range pages {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				p := page{t: t, folder: t.TempDir(), statuses: statuses}
				before := read(t, path)
				if after := fence.ReplaceAllStringFunc(before, p.block); *update && after != before {
					write(t, path, after)
				}
			})
		}
	}
}

var (
	fence     = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	directive = regexp.MustCompile(`\b(file|append|edit)=(\S+)`)
	timing    = regexp.MustCompile(`\b\d+\.\d\ds\b|time="[\d.]+"|"seconds": [\d.e-]+`)
	// A slow machine may show progress where the author's did not.
	progressLine = regexp.MustCompile(`(?m)^(\d+m)?\d+s\b.*\n`)
)

type page struct {
	t        *testing.T
	folder   string
	statuses bool
	status   int // of the last command
}

// block obeys one fenced block, and returns it as it should read.
func (p *page) block(block string) string {
	parts := fence.FindStringSubmatch(block)
	info, body := parts[1], parts[2]
	if info == "console" {
		var fresh strings.Builder
		for _, exchange := range strings.Split("\n"+strings.TrimSuffix(body, "\n"), "\n$ ")[1:] {
			line, want, _ := strings.Cut(exchange+"\n", "\n")
			fmt.Fprintf(&fresh, "$ %s\n%s", line, p.command(line, want))
		}
		return "```console\n" + fresh.String() + "```"
	}
	order := directive.FindStringSubmatch(info)
	if order == nil {
		return block
	}
	switch path := filepath.Join(p.folder, order[2]); order[1] {
	case "file":
		write(p.t, path, body)
	case "append":
		write(p.t, path, read(p.t, path)+"\n"+body)
	case "edit":
		old, edited := sides(body)
		text := read(p.t, path)
		if n := strings.Count(text, old); n != 1 {
			p.t.Fatalf("%s has these lines %d times:\n%s", order[2], n, old)
		}
		write(p.t, path, strings.Replace(text, old, edited, 1))
	}
	return block
}

func sides(diff string) (old, edited string) {
	for line := range strings.Lines(diff) {
		if line == "\n" {
			line = " \n"
		}
		if line[0] != '+' {
			old += line[1:]
		}
		if line[0] != '-' {
			edited += line[1:]
		}
	}
	return old, edited
}

// command runs a line, and returns want if that describes its output.
func (p *page) command(line, want string) string {
	command := shell(p.folder, fmt.Sprintf("(exit %d); %s", p.status, line))
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		p.t.Fatal(err)
	}
	got := progressLine.ReplaceAllString(string(output), "")
	if got != "" && !strings.HasSuffix(got, "\n") {
		got += "\n"
	}
	p.status = command.ProcessState.ExitCode()
	if p.statuses && p.status != 0 {
		got += fmt.Sprintf("[exit %d]\n", p.status)
	}
	if describes(want, got) {
		return want
	}
	if !*update {
		p.t.Errorf("$ %s\n--- got\n%s--- want\n%s", line, got, want)
	}
	return got
}

func describes(want, got string) bool {
	pattern := `\A`
	for line := range strings.Lines(timing.ReplaceAllString(want, "TIME")) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(timing.ReplaceAllString(got, "TIME"))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
