package downloads

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestDownloadNamesAreSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := safeName(rapid.StringMatching(`(\.\./|\\|\x1b|\x{202e}| |-|é|.){0,300}`).Draw(t, "suggested"))
		if !filepath.IsLocal(name) || filepath.Base(name) != name || name[0] == '.' || len(name) > 200 || !utf8.ValidString(name) || strings.ContainsAny(name, "\x1b\u202e") {
			t.Fatalf("%q is not safe", name)
		}
	})
}
