// Bench times mc beside Spin, Rumur and LTSmin, and prints Markdown tables. Run it
// from a clone, with spin, rumur and gcc installed. LTSmin is optional.
//
// go run ./bench
// go run ./bench --suites safety --models paxos,german --repeats 3 --cache ~/.cache/mc-bench
//
// Times and peak memory are those of whole processes. The peers' C compilation is
// left out, and all of mc's is counted. A row whose tools disagree on the number of
// states or on the verdict is refused, and the exit status is then 1.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// A suite prints one or more tables.
type suite struct {
	name string
	run  func(*bench)
}

var suites = []suite{
	{"safety", (*bench).safety},
	{"untuned", (*bench).untuned},
	{"tight", (*bench).tight},
	{"liveness", (*bench).liveness},
	{"stabilization", (*bench).stabilization},
	{"reductions", (*bench).reductions},
	{"scaling", (*bench).scaling},
	{"go", (*bench).goModels},
	{"large", (*bench).large},
	{"features", (*bench).features},
	{"recovery", (*bench).recovery},
	{"families", (*bench).families},
	{"sampling", (*bench).sampling},
	{"logs", (*bench).logs},
	{"symbolic", (*bench).symbolic},
	{"engines", (*bench).engines},
	{"inclusion", (*bench).inclusion},
	{"symmetry", (*bench).symmetry},
	{"sizes", (*bench).sizes},
	{"editor", (*bench).editor},
	{"playground", (*bench).playground},
}

type options struct {
	suites, models []string
	repeats        int
	cache, earlier string
	limit          time.Duration
	quick, alone   bool
}

// A bench is one run of the benchmark.
type bench struct {
	options
	ctx      context.Context
	root     string   // of the module
	work     string   // a scratch folder, with the programs under test
	about    []string // the machine and the tools' versions
	out, log io.Writer

	ltsminVersion string // empty if LTSmin is not to be run

	rows    int
	refused []string
}

func main() {
	var o options
	names := make([]string, len(suites))
	for i, s := range suites {
		names[i] = s.name
	}
	pflag.StringSliceVar(&o.suites, "suites", names, "the suites to run")
	pflag.StringSliceVar(&o.models, "models", nil, "run just the rows of these models (default: all)")
	pflag.IntVar(&o.repeats, "repeats", 1, "run each program this often, or for 8 s, and take the median time")
	pflag.StringVar(&o.cache, "cache", "", "keep the peers' compiled verifiers in this `folder`")
	pflag.StringVar(&o.earlier, "earlier", "", "time this earlier mc `program` too, in the suite untuned")
	pflag.DurationVar(&o.limit, "limit", 10*time.Second, "the `time` that a check may take in the suite sizes")
	pflag.BoolVar(&o.quick, "quick", false, "run each row at a small size, to see that it works")
	pflag.BoolVar(&o.alone, "no-peers", false, "time mc alone")
	pflag.Parse()
	for _, name := range o.suites {
		if !slices.Contains(names, name) {
			quit(2, fmt.Errorf("unknown suite %q; there are %s", name, strings.Join(names, ", ")))
		}
	}
	if o.repeats < 1 || pflag.NArg() > 0 {
		quit(2, errors.New("give only flags, and --repeats of at least 1; see --help"))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		quit(1, err)
	}
}

func quit(status int, err error) {
	fmt.Fprintln(os.Stderr, "bench:", err)
	os.Exit(status)
}

func run(ctx context.Context, o options, out, log io.Writer) (err error) {
	b := &bench{options: o, ctx: ctx, out: out, log: log}
	b.work, err = os.MkdirTemp("", "mc-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	if b.cache == "" {
		b.cache = filepath.Join(b.work, "peers")
	}
	b.cache, err = filepath.Abs(b.cache)
	if err != nil {
		return err
	}
	if b.earlier != "" {
		if err := b.findEarlier(); err != nil {
			return fmt.Errorf("--earlier: %w", err)
		}
	}
	if err := b.prepare(); err != nil {
		return err
	}
	for _, s := range suites {
		if len(b.suites) == 0 || slices.Contains(b.suites, s.name) {
			s.run(b)
		}
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted")
	case b.rows == 0:
		return fmt.Errorf("these suites have no model named %s", strings.Join(b.models, " or "))
	case len(b.refused) > 0:
		return fmt.Errorf("refused: %s", strings.Join(b.refused, "; "))
	}
	return nil
}

// findEarlier makes the path of the earlier mc absolute, since programs run in the scratch folder.
func (b *bench) findEarlier() error {
	path, err := exec.LookPath(b.earlier)
	if err != nil {
		return err
	}
	b.earlier, err = filepath.Abs(path)
	return err
}

// prepare builds the programs under test, and prints what the figures rest on.
func (b *bench) prepare() (err error) {
	b.root, err = b.firstLine("go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	folder := b.work + string(filepath.Separator)
	_, err = b.execute(b.root, 0, "go", "build", "-o", folder, "./cmd/mc", "./bench/gomodels/gocheck")
	if err != nil {
		return err
	}
	tools := [][]string{{"go", "version"}}
	if !b.alone {
		tools = append(tools, []string{"spin", "-V"}, []string{"rumur", "--version"}, []string{"gcc", "--version"})
	}
	b.about = []string{machine()}
	for _, tool := range tools {
		version, err := b.firstLine(tool...)
		if err != nil {
			return fmt.Errorf("%w; install %s, or pass --no-peers", err, tool[0])
		}
		b.about = append(b.about, version)
	}
	about := strings.Join(b.about, "; ")
	if !b.alone {
		if err := b.findLTSmin(); err != nil {
			return err
		}
	}
	if b.hasLTSmin() {
		about += "; LTSmin " + b.ltsminVersion
	}
	b.print("Measured on %s. Medians of up to %d runs, fewer once they have taken %d s.\n",
		about, b.repeats, patienceSeconds)
	if b.quick {
		b.print("These are the quick sizes, with the peers unoptimised: the figures mean nothing.\n")
	}
	return nil
}
