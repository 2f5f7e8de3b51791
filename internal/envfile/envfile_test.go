package envfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pillion-dev/pillion/internal/envfile"
)

func load(t *testing.T, text string) error {
	t.Helper()
	for _, name := range []string{"VALUE", "OTHER"} {
		t.Setenv(name, "")
	}
	t.Setenv("GIVEN", "from the environment")
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return envfile.Load(path)
}

func TestValues(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("VALUE=Grüße\r\n")
	for text, want := range map[string]string{
		"VALUE=plain":                          "plain",
		"\ufeffVALUE=\"Good morning\"\r\n\r\n": "Good morning",
		utf16:                                  "Grüße",
		"# note\nexport VALUE = a b  # why # not": "a b",
		"VALUE= # none":                       "",
		"VALUE=#ab##cd":                       "#ab##cd",
		"VALUE=pa$WORD$1":                     "pa$WORD$1",
		"VALUE=a=b==":                         "a=b==",
		`VALUE='C:\new'`:                      `C:\new`,
		`VALUE="say \"hi\""`:                  `say "hi"`,
		"VALUE=\"one\r\ntwo\"\r\nOTHER=x":     "one\ntwo",
		"OTHER=8080\nVALUE=app:${OTHER}":      "app:8080",
		"VALUE=first\nVALUE=last":             "last",
		"GIVEN=from the file\nVALUE=${GIVEN}": "from the environment",
	} {
		if err := load(t, text); err != nil || os.Getenv("VALUE") != want {
			t.Errorf("%q gives %q (%v), not %q", text, os.Getenv("VALUE"), err, want)
		}
	}
}

func TestAFaultNamesItsLineAndNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"OTHER=x\nVALUE=\"hunter2\nMORE=hunter2": ".env:2: write NAME=value",
		"\n\nhunter2\nVALUE=hunter2":             ".env:3: write NAME=value",
		"set VALUE=hunter2":                      ".env:1: write NAME=value",
		"VALUE=hunter2${NEVER_SET}":              ".env:1: VALUE: the environment variable NEVER_SET is not set",
		"VALUE=hunter2\xe9":                      ".env:1: the line is not UTF-8",
	} {
		if err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v, not %q", text, err, want)
		}
	}
}
