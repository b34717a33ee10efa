// Gocheck checks one of the Go models at a size, as in "gocheck two-phase 9", and
// reports as "mc check --format json" does. The benchmark times it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/mc/mc/bench/gomodels"
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var systems = map[string]func(n int) (model.System, error){
	"two-phase":        gomodels.TwoPhase,
	"chang-roberts":    gomodels.ChangRoberts,
	"dijkstra-k-state": func(n int) (model.System, error) { return gomodels.Dijkstra(n, n, model.Central) },
}

func main() {
	if err := check(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "gocheck:", err)
		os.Exit(1)
	}
}

func check(args []string) error {
	if len(args) != 2 || systems[args[0]] == nil {
		return errors.New("usage: gocheck two-phase|chang-roberts|dijkstra-k-state N")
	}
	n, err := strconv.Atoi(args[1])
	if err != nil {
		return err
	}
	system, err := systems[args[0]](n)
	if err != nil {
		return err
	}
	report, err := properties.Check(context.Background(), system, properties.Options{Witnesses: true})
	if err != nil {
		return err
	}
	if report.Verdict != properties.Holds {
		return fmt.Errorf("the verdict is %v", report.Verdict)
	}
	return json.NewEncoder(os.Stdout).Encode(map[string][]*properties.Report{"instances": {report}})
}
