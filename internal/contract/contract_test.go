package contract_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/contract"
)

// recorder is a test that notes its errors instead of failing.
type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func TestAPromiseCanBeAddedButNotWithdrawn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "promises.txt")
	if err := os.WriteFile(file, []byte("kept\nwithdrawn\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for promise, want := range map[string]int{"": 2, "1": 1} {
		t.Setenv("PILLION_PROMISE", promise)
		r := &recorder{TB: t}
		if contract.Keep(r, file, []string{"kept", "new" + promise}); len(r.errors) != want || !strings.Contains(r.errors[0], "withdrawn") {
			t.Errorf("got %q", r.errors)
		}
	}
	if data, _ := os.ReadFile(file); string(data) != "kept\nnew1\nwithdrawn\n" {
		t.Errorf("the file holds %q", data)
	}
}

func TestARequestCannotComeToRequireMore(t *testing.T) {
	body := func(required ...any) []string {
		return contract.Facts(map[string]any{"requestBody": map[string]any{"properties": map[string]any{}, "required": required}})
	}
	if promised := "requestBody requires only [url]"; !slices.Contains(body("url"), promised) || slices.Contains(body("url", "task"), promised) {
		t.Errorf("got %q, and then %q", body("url"), body("url", "task"))
	}
}
