package secret_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"html"
	"io"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/internal/secret"
)

const password = `tr0ub4dor &3/"é'<😀`

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may set another
	m.Run()
}

func setOf(t interface{ Fatal(...any) }, value string) *secret.Set {
	set := new(secret.Set)
	if err := set.Add(secret.Secret{Name: "PW", Value: value}); err != nil {
		t.Fatal(err)
	}
	return set
}

func jsonText(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted[1 : len(quoted)-1])
}

func base64Text(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func TestRedactKnowsEveryEncoding(t *testing.T) {
	set := setOf(t, password)
	for name, encoded := range map[string]string{
		"plain":              password,
		"form":               url.QueryEscape(password),
		"path":               url.PathEscape(password),
		"lower-case hex":     strings.ToLower(url.QueryEscape(password)),
		"encodeURI":          `tr0ub4dor%20&3/%22%C3%A9'%3C%F0%9F%98%80`,
		"URL in a URL":       url.QueryEscape(url.QueryEscape(password)),
		"JSON":               jsonText(password),
		"JSON in JSON":       jsonText(jsonText(password)),
		"ASCII-only JSON":    `tr0ub4dor &3\/\"\u00e9'<\ud83d\ude00`,
		"HTML":               html.EscapeString(password),
		"named HTML":         `tr0ub4dor &amp;3/&quot;é&#x27;&lt;😀`,
		"base64":             base64Text(password),
		"base64 in a URL":    url.QueryEscape(base64Text(password)),
		"base64url, raw":     base64.RawURLEncoding.EncodeToString([]byte(password)),
		"its own stand-in":   "${PW}",
		"stand-in in an URL": "%24%7BPW%7D",
	} {
		if got := set.Redact("a " + encoded + " z"); got != "a ${PW} z" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestRedactFindsAValueInsideBase64(t *testing.T) {
	set := setOf(t, password)
	for _, user := range []string{"a:", "ab:", "abc:"} {
		got := set.Redact(base64Text(user + password + "!"))
		if rest := strings.Replace(got, "${PW}", "", 1); rest == got || len(rest) > 12 {
			t.Errorf("after %q: got %q", user, got)
		}
	}
}

func TestStreamEqualsRedactWhereverTextIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(rapid.RuneFrom([]rune(`ab%&\ "é+`)), 3, 8, -1).Draw(t, "value")
		set := setOf(t, value)
		parts := []string{value, url.QueryEscape(value), jsonText(value), html.EscapeString(value), base64Text(value), value[:2], "-", "a"}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), "")
		var got, safe, held string
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			safe, held = set.Exact().RedactPrefix(held + rest[:n])
			got, rest = got+safe, rest[n:]
		}
		got += set.Exact().Redact(held)
		if want := set.Exact().Redact(text); got != want || strings.Contains(got, value) {
			t.Fatalf("streamed %q, whole %q", got, want)
		}
	})
}

func TestFill(t *testing.T) {
	set := setOf(t, "old-value")
	if err := set.Add(secret.Secret{Name: "PW", Value: "new ${PW}"}); err != nil {
		t.Fatal(err)
	}
	set.Hide("KEY", "sk-0123456789")
	filled, used := set.Fill("${PW} ${KEY} ${OTHER}", nil)
	if filled != "new ${PW} ${KEY} ${OTHER}" || len(used) != 1 {
		t.Errorf("filled %q with %v", filled, used)
	}
	if got := set.Redact("old-value sk-0123456789"); got != "${PW} ${KEY}" {
		t.Errorf("redacted to %q", got)
	}
	narrow := set.Only(nil)
	if filled, _ := narrow.Fill("${PW}", nil); filled != "${PW}" || narrow.Redact("old-value") != "${PW}" || len(narrow.Values()) != 2 || len(narrow.Names()) != 0 {
		t.Error("a secret that was not chosen must be redacted and masked, and not filled in")
	}
}

func TestALineBreakAtTheEndOfOneLineIsNotTyped(t *testing.T) {
	for value, want := range map[string]string{"sesame\r": "sesame", "sesame \r\n": "sesame ", "two\nlines\n": "two\nlines\n"} {
		if got, _ := setOf(t, value).Fill("${PW}", nil); got != want {
			t.Errorf("%q is typed as %q", value, got)
		}
	}
}

func TestAddRefuses(t *testing.T) {
	for _, s := range []secret.Secret{{Name: "PW=hunter2", Value: "hunter2"}, {Name: "PW", Value: "ab"}, {Name: "PW", Value: strings.Repeat("a", 1<<20)}} {
		if err := new(secret.Set).Add(s); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", s.Name, err)
		}
	}
}

func TestErrorsAndLogs(t *testing.T) {
	set := setOf(t, "hunter2")
	err := fmt.Errorf("hunter2: %w", io.EOF)
	if clean := set.RedactError(err); clean.Error() != "${PW}: EOF" || !errors.Is(clean, io.EOF) {
		t.Errorf("got %v", clean)
	}
	var out bytes.Buffer
	slog.New(set.Handler(slog.NewJSONHandler(&out, nil))).With("a", "hunter2").WithGroup("g").Info("hunter2", "err", err, slog.Group("h", "b", "hunter2"))
	if strings.Count(out.String(), "${PW}") != 4 {
		t.Errorf("logged %s", &out)
	}
}
