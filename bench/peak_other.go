//go:build !unix

package main

import "os"

// peakMemory is unknown here, and shown as a dash.
func peakMemory(*os.ProcessState) float64 { return 0 }

func forgetPeak() {}
