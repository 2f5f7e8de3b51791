//go:build examples

package main

import (
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

const tutorial = "docs/tutorial.md"

// TestExampleTutorial writes the tutorial's files, and runs its commands against the real shop.
func TestExampleTutorial(t *testing.T) {
	bin, page := t.TempDir(), manual()[tutorial]
	st.Must(exec.CommandContext(t.Context(), "go", "build", "-C", repository, "-o", bin, "./tools/shop").Output())
	listener := st.Must(net.Listen("tcp", "127.0.0.1:0"))
	st.Check(t, listener.Close())
	addr := listener.Addr().String()
	page = strings.NewReplacer("localhost:3000", addr, "start: shop", "start: shop -addr "+addr, "'shop ", "'shop -addr "+addr+" ").Replace(page)

	inScratch(t)
	for name, value := range map[string]string{"PATH": bin + ":" + os.Getenv("PATH"), "SHOP_PASSWORD": "", "PILLION_ADDR": "127.0.0.1:0"} {
		t.Setenv(name, value)
	}
	for _, block := range blocks(page, "yaml", "text") {
		if name := regexp.MustCompile(`^# (\S+)\n`).FindStringSubmatch(block); name != nil {
			st.Check(t, os.WriteFile(name[1], []byte(block), 0o644))
		}
	}
	for line := range strings.Lines(strings.Join(blocks(page, "sh"), "")) {
		command, comment, _ := strings.Cut(strings.TrimSpace(line), " # ")
		if comment != "fails" {
			runLine(t, command)
			continue
		}
		printed, _ := call(t, exitNotCompleted, argumentsOf(t, command)...)
		holdsAll(t, printed, "POST /api/orders", "500")
	}
}
