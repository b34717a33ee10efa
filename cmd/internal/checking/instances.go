package checking

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// TestNames returns the names of a spec's tests.
func TestNames(spec *lang.Spec) (names []string) {
	for _, test := range spec.Tests() {
		names = append(names, test.Name)
	}
	return names
}

// FindTest returns the test with a name, or for "" the spec's default test.
func FindTest(spec *lang.Spec, name string) (lang.Test, error) {
	if name == "" {
		return spec.DefaultTest(), nil
	}
	names := TestNames(spec)
	i := slices.Index(names, name)
	if len(names) == 0 {
		return lang.Test{}, fmt.Errorf("--test %q: the spec has no tests", name)
	} else if i < 0 {
		repair := cmp.Or(spelling.SuggestArgument(name, names), `; the spec has "`+strings.Join(names, `", "`)+`"`)
		return lang.Test{}, fmt.Errorf("--test %q: there is no such test%s", name, repair)
	}
	return spec.Tests()[i], nil
}

// Instances returns what a setting selects when it overrides a test, as FindTest finds that.
func Instances(
	ctx context.Context, spec *lang.Spec, testName string, setting lang.Setting,
) ([]lang.Instance, lang.Test, error) {
	test, err := FindTest(spec, testName)
	if err != nil {
		return nil, test, err
	}
	instances, err := test.InstancesContext(ctx, setting)
	return instances, test, err
}

// System builds the one instance that Instances selects. If there are more, that is an error.
func System(ctx context.Context, spec *lang.Spec, testName string, setting lang.Setting) (system.System, error) {
	instances, _, err := Instances(ctx, spec, testName, setting)
	if err != nil {
		return nil, err
	}
	if first := instances[0]; len(instances) > 1 {
		var swept []system.Binding
		for _, i := range SweptParams(instances) {
			swept = append(swept, first.Params[i])
		}
		return nil, fmt.Errorf("this command takes one instance, and the setting has %d; pick one, such as: %s",
			len(instances), report.Flags(swept, system.Assumptions{Topology: first.Topology}))
	}
	return instances[0].System(ctx)
}

// SweptParams returns the indices of the parameters in which instances differ.
func SweptParams(instances []lang.Instance) (swept []int) {
	for i, param := range instances[0].Params {
		value := param.Value.String()
		differs := func(other lang.Instance) bool { return other.Params[i].Value.String() != value }
		if slices.ContainsFunc(instances, differs) {
			swept = append(swept, i)
		}
	}
	return swept
}
