package system_test

import (
	"encoding/json"
	"testing"

	"github.com/mc/mc/model/system"
)

func finish(epochs ...int64) system.ClassID {
	var args []system.Value
	for _, epoch := range epochs {
		args = append(args, system.Value{Kind: system.Epoch, Int: epoch})
	}
	return system.ClassID{Kind: system.ActionClass, Process: "Node[1]", Action: "finish"}.WithValues(args...)
}

func TestAShiftedClassIsThatOfTheShiftedValues(t *testing.T) {
	if got, want := finish(3, 1).Shifted(4), finish(7, 5); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
	if finish(3, 1) == finish(3, 2) || finish(3, 1) == finish(4, 2) {
		t.Error("other epochs give the same class")
	}
	if got := finish(3, 1).Shifted(4).String(); got != "Node[1].finish(7, 5)" {
		t.Errorf("it is described as %q", got)
	}
}

func TestClassesAreStoredAsTheFirstReleaseStoresThem(t *testing.T) {
	class := system.Class{ClassID: finish(3), Strong: true}
	stored, err := json.Marshal(class)
	if err != nil {
		t.Fatal(err)
	}
	var again system.Class
	if err := json.Unmarshal(stored, &again); err != nil || again != class {
		t.Errorf("%s is read as %#v, %v", stored, again, err)
	}

	var first struct {
		Name          string
		Strong, Dated bool
	}
	if err := json.Unmarshal(stored, &first); err != nil {
		t.Fatal(err)
	}
	stored, err = json.Marshal(first)
	if err != nil {
		t.Fatal(err)
	}
	named := system.ClassID{Kind: system.NamedClass, Values: "Node[1].finish(3)", Dated: true}
	if err := json.Unmarshal(stored, &again); err != nil || again != (system.Class{ClassID: named, Strong: true}) {
		t.Errorf("%s is read as %#v, %v", stored, again, err)
	}
}
