//go:build !unix

package trace

import "os"

// Without flock, an unfinished trace of another process looks interrupted.

func claim(*os.File) bool { return true }

func claimed(string) bool { return false }
