package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

func TestAFolderThatCannotTakeARecordingIsRefusedUnlessNoneIsMade(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tests")
	path := filepath.Join(dir, "a.test.yaml")
	if err := cmp.Or(os.Mkdir(dir, 0o755), os.WriteFile(path, []byte("steps: [{do: Go in}, {expect: Hello}]"), 0o644)); err != nil {
		t.Fatal(err)
	}
	tests, err := new(spec.Loader).Load(path)
	// A file takes the folder's place, since no mode keeps root from writing.
	if err := cmp.Or(err, os.RemoveAll(dir), os.WriteFile(dir, nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	for mode, refused := range map[replay.Mode]bool{replay.Auto: true, replay.Record: true, replay.Replay: false} {
		if err := newStore(t.TempDir()).checkWritable(tests[0], mode); (err != nil) != refused {
			t.Errorf("in mode %s: %v", mode, err)
		}
	}
}
