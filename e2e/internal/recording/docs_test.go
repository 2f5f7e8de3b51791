package recording_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
)

func TestTheManualsRecordingsAreRead(t *testing.T) {
	page, err := os.ReadFile("../../../docs/replay.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllSubmatch(page, -1)
	if len(blocks) == 0 {
		t.Fatal("the page shows no recording")
	}
	for _, block := range blocks {
		if _, err := recording.Parse([]byte(`{"version": 1, "steps": [` + string(block[1]) + `]}`)); err != nil {
			t.Error(err)
		}
	}
}
