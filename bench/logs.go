package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// logs times mc validate against decoding the same log, and compares its memory on a tenth of the log.
func (b *bench) logs() {
	events := 1_000_000
	if b.quick {
		events = 10_000
	}
	t := b.table("Validating a log", "model", "events", "`encoding/json`", "`mc validate`", "time, mc / decoding",
		"a tenth of the log", "memory, whole / tenth")
	for _, model := range []struct{ name, spec string }{
		// Its ticket keeps rising, so no state comes twice.
		{"lock-service", filepath.Join(b.root, "properties", "mctest", "testdata", "lock-service.mc")},
		{"ricart-agrawala", "ricart-agrawala"},
	} {
		t.add(model.name, model.name, func(r *row) []string {
			whole, tenth := r.validate(model.spec, events), r.validate(model.spec, events/10)
			decoding := r.take(func() (measure, error) {
				return b.repeat(func() (measure, error) { return decodeLog(b.logFile(events), events) })
			})
			return []string{
				count(int64(events)), decoding.duration(), whole.cost(),
				atMost(4).judge(whole.seconds / decoding.seconds), tenth.cost(), ratio(whole.peak, tenth.peak),
			}
		})
	}
}

func (b *bench) logFile(events int) string {
	return filepath.Join(b.work, fmt.Sprint(events, ".jsonl"))
}

// validate writes the log of a random run, and measures its validation.
func (r *row) validate(spec string, events int) measure {
	mc, log := filepath.Join(r.work, "mc"), r.logFile(events)
	r.take(func() (measure, error) {
		steps := fmt.Sprint("--steps=", events)
		return r.execute(r.work, inconclusive, mc, "simulate", spec, "--seed=1", "--runs=1", steps, "--log", log)
	})
	return r.take(func() (measure, error) { return r.time(0, mc, "validate", spec, log) })
}

// decodeLog decodes each event into a struct, which is quicker than into a map.
func decodeLog(path string, events int) (measure, error) {
	began := time.Now()
	file, err := os.Open(path)
	if err != nil {
		return measure{}, err
	}
	defer func() { _ = file.Close() }() // it is only read
	decoder := json.NewDecoder(bufio.NewReader(file))
	for ; decoder.More(); events-- {
		var event struct {
			Process, Action  string
			Arguments, State map[string]any
		}
		if err := decoder.Decode(&event); err != nil {
			return measure{}, err
		}
	}
	if events != 0 {
		return measure{}, fmt.Errorf("the log lacks %d events", events)
	}
	return measure{seconds: time.Since(began).Seconds()}, nil
}
