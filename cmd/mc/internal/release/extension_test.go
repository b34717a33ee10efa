package main

import "testing"

func TestTheExtensionTakesTheNumbersOfTheRelease(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.3": "1.2.3", "0.10.0": "0.10.0", "v1.2.3-4-gabcdef-dirty": "1.2.3",
		"99fed32": "0.0.0", "ci": "0.0.0", "v1.2": "0.0.0", "2027.01.05": "0.0.0",
	} {
		if got := extensionVersion(version); got != want {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}
