package recording_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
)

func TestTheManualsRecordingsAreRead(t *testing.T) {
	for _, name := range []string{"replay.md", "recording.md"} {
		page, err := os.ReadFile("../../../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		blocks := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(string(page), -1)
		if len(blocks) == 0 {
			t.Errorf("%s shows no recording", name)
		}
		for _, block := range blocks {
			step := block[1]
			if strings.HasPrefix(step, `{"role"`) {
				step = `{"do": "click", "target": ` + step + `}`
			}
			if !strings.Contains(step, `"actions"`) {
				step = `{"do": "Go", "actions": [` + step + `]}`
			}
			if _, err := recording.Parse(fmt.Appendf(nil, `{"version": %d, "steps": [%s]}`, recording.Version, step)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
