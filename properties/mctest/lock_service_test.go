package mctest_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/mctest"
)

// A request asks for the lock, to be granted on a channel. One without a channel releases it.
type request struct{ grants chan int }

// serve hands out the lock, each time with a higher ticket.
func serve(requests <-chan request, buggy bool) {
	var queue []request // the holder first
	issued := 0
	for r := range requests {
		if r.grants != nil {
			queue = append(queue, r)
			if len(queue) == 1 {
				issued++
				r.grants <- issued
			}
			continue
		}
		queue = queue[1:]
		if len(queue) > 0 {
			if !buggy { // the bug: a waiter inherits the last ticket
				issued++
			}
			queue[0].grants <- issued
		}
	}
}

type client struct {
	server chan<- request
	grants chan int
	log    *slog.Logger
}

func newClient(id int, server chan<- request, log *slog.Logger) client {
	return client{server, make(chan int, 1), log.With("process", fmt.Sprintf("Client[%d]", id))}
}

func (c client) ask() {
	c.log.Info("asking", "action", "ask")
	c.server <- request{c.grants}
}

func (c client) wait() {
	ticket := <-c.grants
	c.log.Info("granted", "action", "Grant", slog.Group("state", "ticket", ticket))
}

func (c client) release() {
	c.log.Info("releasing", "action", "release")
	c.server <- request{}
}

func TestTheLockServiceDoesWhatItsSpecSays(t *testing.T) {
	var text bytes.Buffer
	log, requests := slog.New(slog.NewJSONHandler(&text, nil)), make(chan request)
	go serve(requests, false)
	defer close(requests)
	var clients sync.WaitGroup
	for id := range 4 {
		clients.Go(func() {
			c := newClient(id, requests, log)
			for range 100 {
				c.ask()
				c.wait()
				c.release()
			}
		})
	}
	clients.Wait()
	logs := []properties.Log{{Name: "service.jsonl", Reader: &text}}
	mctest.ValidateFile(t, "testdata/lock-service.mc", logs, mctest.Params("N=4"), mctest.Hidden("Server"))
}

// handOver returns the log of a run in which one client waits for another.
func handOver(buggy bool) string {
	var text strings.Builder
	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	log, requests := slog.New(
		slog.NewJSONHandler(&text, &slog.HandlerOptions{ReplaceAttr: withoutTime}),
	), make(
		chan request,
	)
	go serve(requests, buggy)
	defer close(requests)
	log.Info("listening")
	a, b := newClient(0, requests, log), newClient(1, requests, log)
	for _, step := range []func(){a.ask, a.wait, b.ask, a.release, b.wait, b.release} {
		step()
	}
	return text.String()
}

func TestTheBugIsFoundAtTheLineThatShowsIt(t *testing.T) {
	logs := []properties.Log{{Name: "buggy.jsonl", Reader: strings.NewReader(handOver(true))}}
	mctest.ValidateFile(
		t,
		"testdata/lock-service.mc",
		logs,
		mctest.Hidden("Server"),
		mctest.RejectedAt("buggy.jsonl", 6),
	)
}

// The tests of the command run the page's commands on these files.
func TestTheManualShowsThisServiceAndItsLogs(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	page, source := read("../../docs/logs.md"), read("lock_service_test.go")
	for file, text := range map[string]string{
		"lock-service.mc": read("testdata/lock-service.mc"),
		"good.jsonl":      handOver(false),
		"buggy.jsonl":     handOver(true),
	} {
		if !strings.Contains(page, " file="+file+"\n"+text+"```") {
			t.Errorf("the page should have %s as:\n%s", file, text)
		}
	}
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(page, -1)
	for _, block := range blocks {
		if !strings.Contains(source, block[1]) {
			t.Errorf("this file lacks what the page shows:\n%s", block[1])
		}
	}
	if len(blocks) == 0 {
		t.Error("the page shows no Go")
	}
}
