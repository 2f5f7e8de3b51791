package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/loop/tools"
)

func object(pairs ...any) string {
	fields := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		fields[pairs[i].(string)] = pairs[i+1]
	}
	return string(must(json.Marshal(fields)))
}

func write(path, text string) { must(0, os.WriteFile(path, []byte(text), 0o644)) }

func read(path string) string { return string(must(os.ReadFile(path))) }

func TestApplyPatch(t *testing.T) {
	dir := t.TempDir()
	patch, file := tools.ApplyPatch(dir), filepath.Join(dir, "f")
	for name, test := range map[string][3]string{
		"context":         {"a\nb\nc\n", "@@\n a\n-b\n+B\n c\n", "a\nB\nc\n"},
		"anchor":          {"f:\n  x\ng:\n  x\n", "@@ g:\n-  x\n+  y", "f:\n  x\ng:\n  y\n"},
		"after an anchor": {"f:\ng:\n", "@@ f:\n+  x", "f:\n  x\ng:\n"},
		"two sections":    {"x\n\nx\nend", "@@\n-x\n+1\n\n@@\n-x\n+2", "1\n\n2\nend"},
		"line numbers":    {"a\nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n+c", "a\nc\n"},
		"end of file":     {"x\ny\nx\n", "-x\n+z\n*** End of File", "x\ny\nz\n"},
		"other spacing":   {"\ta \nb\n", " a\n-b\n+c", "\ta \nc\n"},
		"CRLF and a BOM":  {"\uFEFFa\r\nb\r\n", "-a\n+A\n+A2", "\uFEFFA\r\nA2\r\nb\r\n"},
	} {
		write(file, test[0])
		equal(t, name+call(t, patch, object("type", "update_file", "path", "f", "diff", test[1])), name+"Done: update_file f.")
		equal(t, read(file), test[2])
	}

	write(file, "a\n")
	contains(t, call(t, patch, object("type", "update_file", "path", "f", "diff", "-a\n+b\n@@\n-gone")), "error:", "gone")
	contains(t, call(t, patch, object("type", "update_file", "path", "f", "diff", "b")), "error: a line of the diff")
	contains(t, call(t, patch, object("type", "create_file", "path", "f", "diff", "+b")), "exists already")
	equal(t, read(file), "a\n")

	call(t, patch, object("type", "create_file", "path", "new/list.md", "diff", "+# List\n+\n+- Milk\n"))
	equal(t, read(filepath.Join(dir, "new/list.md")), "# List\n\n- Milk\n")
	call(t, patch, object("type", "delete_file", "path", "f"))
	equal(t, len(must(os.ReadDir(dir))), 1)
}

func TestPatchMakesWhatItDescribes(t *testing.T) {
	dir := t.TempDir()
	patch, file := tools.ApplyPatch(dir), filepath.Join(dir, "f")
	rapid.Check(t, func(t *rapid.T) {
		before, after, diff := "top\n", "top\n", " top\n"
		for _, line := range rapid.SliceOf(rapid.StringMatching(`[-+ ][ a@+]{0,3}\n`)).Draw(t, "diff") {
			if diff += line; line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		write(file, before)
		must(patch.Run(t.Context(), object("type", "update_file", "path", "f", "diff", diff)))
		if got := read(file); got != after {
			t.Fatalf("got %q, want %q", got, after)
		}
	})
}

func TestEditor(t *testing.T) {
	dir := t.TempDir()
	editor := tools.Editor(dir)
	do := func(command, path string, more ...any) string {
		return call(t, editor, object(append(more, "command", command, "path", path)...))
	}
	do("create", filepath.Join(dir, "a/b/deep.txt"), "file_text", "")
	do("create", ".git/config", "file_text", "")
	do("create", "f", "file_text", "one\r\ntwo\r\ntwo\r\n")
	contains(t, do("str_replace", "f", "old_str", "two", "new_str", "2"), "error: old_str occurs 2 times")
	do("str_replace", "f", "old_str", "one\ntwo", "new_str", "1\n2")
	do("insert", "f", "insert_line", 0, "insert_text", "zero\n")
	equal(t, read(filepath.Join(dir, "f")), "zero\r\n1\r\n2\r\ntwo\r\n")
	equal(t, do("view", "f", "view_range", []int{3, -1}), "     3\t2\n     4\ttwo\n")
	equal(t, do("view", dir), "a\na/b\nf")

	contains(t, do("view", "f", "view_range", []int{9, 10}), "from 1 to 4")
	contains(t, do("insert", "f", "insert_line", 9), "from 0 to 4")
	contains(t, do("undo_edit", "f"), "not supported")
	must(0, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	contains(t, do("view", "pipe"), "not an ordinary file")
}

func TestFileToolsStayInTheirFolder(t *testing.T) {
	outside := t.TempDir()
	dir, private := filepath.Join(outside, "workspace"), filepath.Join(outside, "private")
	must(0, os.Mkdir(dir, 0o755))
	write(private, "keep\n")
	must(0, os.Symlink(outside, filepath.Join(dir, "up")))
	must(0, os.Symlink("../private", filepath.Join(dir, "link")))
	must(0, os.Symlink("../new", filepath.Join(dir, "dangling")))

	patch, editor := tools.ApplyPatch(dir), tools.Editor(dir)
	for _, path := range []string{"../private", private, dir + "/../private", "up/private", "link", "dangling", "../new", "up/new/file", "up"} {
		results := []string{
			call(t, editor, object("command", "view", "path", path)),
			call(t, editor, object("command", "create", "path", path, "file_text", "x")),
			call(t, editor, object("command", "str_replace", "path", path, "old_str", "keep", "new_str", "x")),
			call(t, patch, object("type", "create_file", "path", path, "diff", "+x")),
			call(t, patch, object("type", "update_file", "path", path, "diff", "+x")),
		}
		if strings.Contains(path, "/") { // deleting a link of the workspace's own is fine
			results = append(results, call(t, patch, object("type", "delete_file", "path", path)))
		}
		for i, result := range results {
			contains(t, fmt.Sprint(path, " ", i, " ", result), " error: ")
		}
	}
	equal(t, read(private), "keep\n")
	equal(t, len(must(os.ReadDir(outside))), 2)
}
