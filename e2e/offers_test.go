package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestAHealOfVersion1IsAccepted(t *testing.T) {
	dir := t.TempDir()
	st.Check(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	t.Chdir(dir)
	st.Must(e2e.Accept("."))
	if got := st.Must(os.ReadFile("a.recording.json")); !strings.Contains(string(got), `"/healed"`) {
		t.Errorf("the recording is now:\n%s", got)
	}
}
