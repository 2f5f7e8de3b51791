package progress_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/internal/progress"
)

func TestSpelling(t *testing.T) {
	var log strings.Builder
	slog.New(progress.Log(&log, slog.LevelWarn)).With("tool", "a").Warn("skipped\x1b", "why", "b")
	for _, c := range [][2]string{
		{progress.Safe("a\x1b]0;title\a\u009b\r\n\tb\r\u202e👩‍👧"), `a\x1b]0;title\a\u009b` + "\n\tb" + `\r\u202e` + "👩‍👧"},
		{log.String(), `warning: skipped\x1b (tool: a) (why: b)` + "\n"},
		{progress.Line("one\n two three", 8), "one two…"},
		{progress.Count(1, "turn") + ", " + progress.Count(1234567, "token"), "1 turn, 1,234,567 tokens"},
		{progress.Dollars(0.0012) + " " + progress.Dollars(1.5), "$0.0012 $1.50"},
		{progress.Duration(1250*time.Microsecond) + " " + progress.Duration(90*time.Second), "1 ms 1m30s"},
		{progress.Quote("out/é-1") + " " + progress.Quote("it's $HOME"), `out/é-1 'it'\''s $HOME'`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTextIsNoCommandToARunner(t *testing.T) {
	for text, want := range map[string]string{
		"a ##[error]b":             `a ##\[error]b`,
		"##vso[task.complete]":     `##vso\[task.complete]`,
		"a\n  ::stop-commands::b":  "a\n  :\\:stop-commands::b",
		"::1 and p::before, ## [a": "::1 and p::before, ## [a",
	} {
		if got := progress.Safe(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
