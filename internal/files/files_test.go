package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/files"
)

func TestAPrivateFileGetsAPrivateFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := files.Save(path, []byte("\xff\xfeh\x00\xe9\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v, %v", info, err)
	}
	if text, err := files.ReadText(path, 1); string(text) != "hé" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	if err := files.Save(filepath.Join(dir, "taken", "file"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	err := files.Replace(filepath.Join(dir, "taken"), []byte("text"), 0o644)
	if left, _ := os.ReadDir(dir); err == nil || len(left) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, left)
	}
}

func TestTheLimitIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, make([]byte, 1<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := files.ReadText(path, 1); err == nil || !strings.Contains(err.Error(), "1 MB") {
		t.Errorf("got %v", err)
	}
}
