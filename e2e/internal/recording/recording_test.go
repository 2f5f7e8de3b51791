package recording

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sample(t testing.TB, version int) string {
	data, err := os.ReadFile(fmt.Sprintf("testdata/v%d.recording.json", version))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestARecordingIsReadOrItsFaultIsNamed(t *testing.T) {
	v1 := sample(t, 1)
	for content, want := range map[string]string{
		"\ufeff" + strings.ReplaceAll(v1, "\n", "\r\n"): "<nil>",
		"":             "broken",
		v1[:200]:       "broken",
		v1 + v1:        "after its end",
		`{"steps":[]}`: "no version",
		strings.Replace(v1, `"version": 1`, `"version": 3, "new": 1`, 1): "upgrade pillion",
		strings.Replace(v1, `"do": "`, "\"do\": \"caf\xe9", 1):           "UTF-8",
		strings.Replace(v1, `"writes"`, `"writs"`, 1):                    "writs",
		strings.Replace(v1, `"click"`, `"clack"`, 1):                     "clack",
		strings.Replace(v1, "\n", "\n<<<<<<< HEAD\n=======\n", 1):        "merge conflict",
	} {
		path := filepath.Join(t.TempDir(), "a.recording.json")
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if file, err := Load(path); !strings.Contains(fmt.Sprint(err), want) || err == nil && !file.Steps[0].Upgraded {
			t.Errorf("%.60q: got %v, want %s", content, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for version := 1; version <= Version; version++ {
		f.Add([]byte(sample(f, version)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		if again, err := Parse(file.Encode()); err != nil || !again.Equal(file) {
			t.Errorf("%v does not survive being written: %v", file, err)
		}
	})
}
