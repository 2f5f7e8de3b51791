// Package contract keeps Pillion's promise that what worked goes on working.
//
// Each promised surface (the Go API, the HTTP API, MCP, the command line) is written
// out as lines, a line for each thing that a user can rely on, and compared
// with a committed list. A line may be added to a list, but never leave it.
package contract

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Keep fails the test if a line of the file is no longer true, or if a true one is not in the file.
// With PILLION_PROMISE set, new lines are added to the file instead.
func Keep(t testing.TB, file string, current []string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	if broken := without(promised, current); len(broken) > 0 {
		t.Errorf("%s promises what is no longer so. Keep the old beside the new:\n%s", file, strings.Join(broken, "\n"))
	}
	added := without(current, promised)
	if len(added) == 0 {
		return
	}
	if os.Getenv("PILLION_PROMISE") == "" {
		t.Errorf("%s lacks these. If users need them for good, run make promise:\n%s", file, strings.Join(added, "\n"))
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(promised, added...))))
	if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
