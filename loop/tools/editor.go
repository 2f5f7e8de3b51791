package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/loop"
)

const (
	listDepth  = 2
	maxEntries = 1000
)

type editorInput struct {
	Command    string `json:"command" jsonschema:"view, create, str_replace or insert."`
	Path       string `json:"path"`
	ViewRange  []int  `json:"view_range,omitempty" jsonschema:"For view: the first and the last line, from 1. -1 is the end."`
	FileText   string `json:"file_text,omitempty" jsonschema:"For create."`
	OldStr     string `json:"old_str,omitempty" jsonschema:"For str_replace: text that occurs exactly once."`
	NewStr     string `json:"new_str,omitempty" jsonschema:"For str_replace."`
	InsertLine int    `json:"insert_line,omitempty" jsonschema:"For insert: the line to insert after. 0 is the start."`
	InsertText string `json:"insert_text,omitempty" jsonschema:"For insert."`
}

// Editor returns Anthropic's text editor, confined to a folder.
func Editor(dir string) loop.Tool {
	return fileTool("editor", "view and edit", loop.Editor, dir, func(w workspace, in editorInput) (loop.Output, error) {
		var err error
		switch path := w.local(in.Path); in.Command {
		case "view":
			return w.view(path, in.ViewRange)
		case "create":
			err = w.write(path, in.FileText)
		case "str_replace":
			err = w.edit(path, in.replace)
		case "insert":
			err = w.edit(path, in.insert)
		default:
			err = fmt.Errorf("the command %.40q is not supported: use view, create, str_replace or insert", in.Command)
		}
		if err != nil {
			return loop.Output{}, err
		}
		return loop.TextOutput(fmt.Sprintf("Saved %s.", in.Path)), nil
	})
}

func (in editorInput) replace(text string) (string, error) {
	if in.OldStr == "" {
		return "", errors.New("old_str is empty")
	}
	if n := strings.Count(text, in.OldStr); n != 1 {
		return "", fmt.Errorf("old_str occurs %d times and must occur once, so nothing was changed", n)
	}
	return strings.Replace(text, in.OldStr, in.NewStr, 1), nil
}

func (in editorInput) insert(text string) (string, error) {
	lines := splitLines(text)
	if in.InsertLine < 0 || in.InsertLine > len(lines) {
		return "", fmt.Errorf("insert_line is %d and must be from 0 to %d", in.InsertLine, len(lines))
	}
	added := in.InsertText
	if added == "" { // its name in the older versions
		added = in.NewStr
	}
	return joinLines(slices.Insert(lines, in.InsertLine, splitLines(added)...), text), nil
}

func (w workspace) view(path string, span []int) (loop.Output, error) {
	if info, err := w.Stat(path); err == nil && info.IsDir() {
		return w.list(path)
	}
	data, err := w.read(path)
	if err != nil {
		return loop.Output{}, err
	}
	if kind := http.DetectContentType(data); !strings.HasPrefix(kind, "text/") {
		return loop.Output{Parts: []loop.Part{{MediaType: kind, Name: filepath.Base(path), Data: data}}}, nil
	}
	lines := splitLines(strings.TrimPrefix(string(data), byteOrderMark))
	first, last := 1, len(lines)
	if len(span) > 0 {
		if len(span) != 2 || span[0] < 1 || span[0] > last || span[1] < span[0] && span[1] != -1 {
			return loop.Output{}, fmt.Errorf("view_range %v must be a first and a last line from 1 to %d", span, last)
		}
		if first = span[0]; span[1] != -1 {
			last = min(last, span[1])
		}
	}
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&text, "%6d\t%s\n", n, strings.TrimSuffix(lines[n-1], "\r"))
	}
	return loop.TextOutput(text.String()), nil
}

func (w workspace) list(dir string) (loop.Output, error) {
	var names []string
	err := fs.WalkDir(w.FS(), dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		if len(names) == maxEntries {
			names = append(names, "[and more]")
			return fs.SkipAll
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if !hidden {
			names = append(names, path)
		}
		below := strings.TrimPrefix(path, dir+"/")
		if entry.IsDir() && (hidden || strings.Count(below, "/")+1 >= listDepth) {
			return fs.SkipDir
		}
		return nil
	})
	return loop.TextOutput(strings.Join(names, "\n")), err
}
