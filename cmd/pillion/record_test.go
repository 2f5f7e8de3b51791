package main

import (
	"context"
	"os"
	"strings"
	"testing"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestRecordAndHoldSayWhatIsWrong(t *testing.T) {
	inScratch(t)
	st.Check(t, os.WriteFile("a.test.yaml", []byte("steps: [{expect: x}]"), 0o644))
	st.Check(t, os.WriteFile("bad.test.yaml", []byte("steps: [{clik: x}]"), 0o644))
	for line, want := range map[string]string{
		"record":                                    "name the one file",
		"record checkout.yaml":                      "name it checkout.test.yaml",
		"record bad.test.yaml":                      `did you mean "click"`,
		"record new":                                "where is the app?",
		"test a.test.yaml:0 --hold":                 "lines count from 1",
		"test b.test.yaml:3 --hold":                 "the nearest is a.test.yaml",
		"test a.test.yaml:3 a.test.yaml:5:1 --hold": "one at a time",
	} {
		_, stderr := call(t, exitUsage, append(strings.Fields(line), "--addr", "127.0.0.1:0")...)
		holdsAll(t, stderr, want)
	}
	stdout, _ := call(t, exitOK, "test", "a.test.yaml:1:9", "--list")
	holdsAll(t, stdout, "a.test.yaml")
}

func TestRecordingNothingLeavesNoFile(t *testing.T) {
	inScratch(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var out output
	code, args := make(chan exitCode), []string{"record", "new", "--url", st.NewApp(t).URL, "--addr", "127.0.0.1:0"}
	go func() { code <- execute(ctx, args, strings.NewReader(""), &out, &out) }()
	st.Eventually(t, func() bool { return strings.Contains(out.String(), "Recording new.test.yaml. Use the app here: http") })
	interrupt()
	if got := <-code; got != exitInterrupted {
		t.Errorf("%v:\n%s", got, &out)
	}
	if entries := st.Must(os.ReadDir(".")); len(entries) != 1 {
		t.Errorf("besides the output folder there is something in %v", entries)
	}
}
