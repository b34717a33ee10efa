package lang_test

import (
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
)

func TestInductionNamesAVariableWithTooManyValues(t *testing.T) {
	for _, text := range []string{"var wide: ([60]bool)? = none", "var wide: set[0..2000] = {}"} {
		_, err := checkFirst(text+"\ninductive p: true", lang.Setting{})
		if err == nil || !strings.Contains(err.Error(), "wide has too many values for inductive") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
