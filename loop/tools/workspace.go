package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/loop"
)

const maxFile = 8 << 20

// A workspace is a folder that no path leads out of, through a symbolic link either.
type workspace struct{ *os.Root }

// fileTool opens the workspace for each call, and takes one call at a time so that no edit is lost.
func fileTool[In any](name, verb string, kind loop.ToolKind, dir string, run func(workspace, In) (loop.Output, error)) loop.Tool {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	var mu sync.Mutex
	description := fmt.Sprintf("You can %s files in the folder %q and nowhere else. Paths are relative to it.", verb, dir)
	return nativeTool(name, description, kind, func(_ context.Context, in In) (loop.Output, error) {
		mu.Lock()
		defer mu.Unlock()
		root, err := os.OpenRoot(dir)
		if err != nil {
			return loop.Output{}, err
		}
		defer root.Close()
		return run(workspace{root}, in)
	})
}

// local accepts an absolute path into the workspace, which is what Claude writes.
func (w workspace) local(path string) string {
	if relative, err := filepath.Rel(w.Name(), path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Clean(path)
}

// check refuses what is not an ordinary file: opening a pipe would block.
func (w workspace) check(path string) error {
	info, err := w.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not an ordinary file", path)
	case info.Size() > maxFile:
		return fmt.Errorf("%s has %d bytes, and the limit is %d MB", path, info.Size(), maxFile>>20)
	}
	return nil
}

func (w workspace) read(path string) ([]byte, error) {
	if err := w.check(path); err != nil {
		return nil, err
	}
	return w.ReadFile(path)
}

func (w workspace) write(path, text string) error {
	if err := w.check(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := w.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return w.WriteFile(path, []byte(text), 0o666)
}

const byteOrderMark = "\uFEFF"

// edit changes a text file. The change sees plain line feeds, and the file
// keeps its own line ends and byte order mark.
func (w workspace) edit(path string, change func(text string) (string, error)) error {
	data, err := w.read(path)
	if err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return fmt.Errorf("%s is not UTF-8 text", path)
	}
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	crlf := strings.Contains(text, "\r\n") && strings.Count(text, "\r\n") == strings.Count(text, "\n")
	if crlf {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if text, err = change(text); err != nil {
		return err
	}
	if crlf {
		text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(text)
	}
	if marked {
		text = byteOrderMark + text
	}
	return w.write(path, text)
}

// splitLines returns the lines of a text without their line feeds.
func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// joinLines ends the last line as the original text did.
func joinLines(lines []string, original string) string {
	text := strings.Join(lines, "\n")
	if len(lines) > 0 && (original == "" || strings.HasSuffix(original, "\n")) {
		text += "\n"
	}
	return text
}
