package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/secret"
)

func TestDownloadsAreRedactedInAnyCharsetAndOtherFilesAreKept(t *testing.T) {
	const key = "Zq7Lm2Vx9Rb4Kd8Ts3Wn6Hc5"
	secrets := new(secret.Set)
	secrets.Hide("KEY", key)
	wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") }
	for name, c := range map[string]struct{ content, want string }{
		"UTF-8":        {"café;" + key, "café;${KEY}"},
		"Windows-1252": {"caf\xe9;" + key, "caf\xe9;${KEY}"},
		"UTF-16":       {"\xff\xfe" + wide("a\t"+key) + "\x00", "\xff\xfe" + wide("a\t${KEY}") + "\x00"},
		"big-endian":   {"\xfe\xff\x00" + wide(key), "\xfe\xff\x00" + wide("${KEY}")},
		"a picture":    {"\x89PNG\r\n\x1a\n token=1", "\x89PNG\r\n\x1a\n token=1"},
		"empty":        {"", ""},
	} {
		path := filepath.Join(t.TempDir(), "export")
		if err := os.WriteFile(path, []byte(c.content), 0o644); err != nil {
			t.Fatal(err)
		}
		err := redactDownloads(filepath.Dir(path), secrets)
		if got, _ := os.ReadFile(path); err != nil || string(got) != c.want {
			t.Errorf("%s became %q, %v", name, got, err)
		}
	}
}
