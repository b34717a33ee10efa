package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/properties"
)

// A choice is a flag with a few values, of which the first is the default.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) declare(command *cobra.Command, flags *pflag.FlagSet, name, usage string, allowed ...string) {
	*c = choice{value: allowed[0], allowed: allowed}
	flags.Var(c, name, usage)
	offer(command, name, allowed...)
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return fmt.Errorf("the choices are %s%s", strings.Join(c.allowed, ", "), suggest(text, c.allowed, ""))
	}
	c.value = text
	return nil
}

// A parsed is a flag whose text a function reads. Its zero value is not shown in help.
type parsed[T comparable] struct {
	value *T
	parse func(string) (T, error)
}

func (p parsed[T]) Type() string { return "value" }

func (p parsed[T]) String() string {
	if *p.value == *new(T) {
		return ""
	}
	return fmt.Sprint(*p.value)
}

func (p parsed[T]) Set(text string) (err error) {
	*p.value, err = p.parse(text)
	return err
}

// count is a flag for a whole number from 1 to most.
func count[N int | int64](value *N, most N) pflag.Value {
	return parsed[N]{value, func(text string) (N, error) {
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < 1 || n > int64(most) {
			return 0, fmt.Errorf("give a whole number from 1 to %s", humanize.Comma(int64(most)))
		}
		return N(n), nil
	}}
}

func parseSize(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < humanize.KByte || bytes > math.MaxInt64 {
		return 0, errors.New("give a size with its unit, such as 512MiB or 4GiB")
	}
	return int64(bytes), nil
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("give a positive time with its unit, such as 30s, 10m or 1h30m")
	}
	return d, nil
}

// parseText refuses the empty text that an unset shell variable leaves, which
// would otherwise pass for a flag that was not given.
func parseText(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the value is empty; leave the flag out to keep the default")
	}
	return text, nil
}

func text(value *string) pflag.Value { return parsed[string]{value, parseText} }

// declareNames declares a flag for a list with commas, which may be repeated.
func declareNames(command *cobra.Command, names *[]string, name, usage string) {
	command.Flags().Func(name, usage, func(list string) error {
		for item := range strings.SplitSeq(list, ",") {
			item = strings.TrimSpace(item)
			if item == "" {
				return errors.New("a name is missing; give one, or several with commas")
			}
			*names = append(*names, item)
		}
		return nil
	})
}

func declareOnly(command *cobra.Command, only *[]string) {
	declareNames(command, only, "only", "check just the properties with these `NAMES`, with commas")
	offerFromSpec(command, "only", propertyNames)
}

// An engineFlag chooses how to go through the states.
type engineFlag struct{ choice }

func (f *engineFlag) declare(command *cobra.Command) {
	f.choice.declare(command, command.Flags(), "engine", "store states one by one, or as decision diagrams",
		string(properties.Auto), string(properties.Explicit), string(properties.Symbolic))
}

func (f *engineFlag) engine() properties.Engine { return properties.Engine(f.value) }

// reduceFlags choose among the reductions.
type reduceFlags struct {
	none   bool
	chosen []string
}

var (
	reductionNames = []string{"symmetry", "order", "slicing"}
	reductionList  = strings.Join(reductionNames, ", ")
)

func (f *reduceFlags) declare(command *cobra.Command) {
	declareNames(command, &f.chosen, "reduce", "permit just these reductions, by their `NAMES`: "+reductionList)
	offer(command, "reduce", reductionNames...)
	command.Flags().BoolVar(&f.none, "no-reduce", false, "store every state, with the explicit engine")
}

// forbidden returns which reductions are switched off.
func (f *reduceFlags) forbidden() (noSymmetry, noOrder, noSlicing bool, err error) {
	if f.none && f.chosen != nil {
		return false, false, false, errors.New("--reduce and --no-reduce contradict each other; keep one")
	}
	for _, name := range f.chosen {
		if !slices.Contains(reductionNames, name) {
			repair := suggest(name, reductionNames, "")
			return false, false, false, fmt.Errorf("--reduce %q: the choices are %s%s", name, reductionList, repair)
		}
	}
	off := func(name string) bool { return f.none || f.chosen != nil && !slices.Contains(f.chosen, name) }
	return off("symmetry"), off("order"), off("slicing"), nil
}
