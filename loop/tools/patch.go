package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/loop"
)

type patchInput struct {
	Type string `json:"type" jsonschema:"create_file, update_file or delete_file."`
	Path string `json:"path"`
	Diff string `json:"diff,omitempty" jsonschema:"Lines that begin with +, - or a space, in sections that begin with @@."`
}

// ApplyPatch returns OpenAI's apply_patch, confined to a folder.
func ApplyPatch(dir string) loop.Tool {
	return fileTool("apply_patch", "patch", loop.Patch, dir, func(w workspace, in patchInput) (loop.Output, error) {
		if err := w.patch(in.Type, w.local(in.Path), in.Diff); err != nil {
			return loop.Output{}, err
		}
		return loop.TextOutput(fmt.Sprintf("Done: %s %s.", in.Type, in.Path)), nil
	})
}

func (w workspace) patch(operation, path, diff string) error {
	switch operation {
	case "create_file":
		if _, err := w.Lstat(path); err == nil {
			return fmt.Errorf("%s exists already: use update_file", path)
		}
		text, err := applyDiff("", diff)
		if err != nil {
			return err
		}
		return w.write(path, text)
	case "update_file":
		return w.edit(path, func(text string) (string, error) { return applyDiff(text, diff) })
	case "delete_file":
		return w.Remove(path)
	}
	return fmt.Errorf("the operation %.40q is unknown: use create_file, update_file or delete_file", operation)
}

// A hunk is one section of a diff in OpenAI's V4A format, which finds its
// place by the text around it and has no line numbers.
type hunk struct {
	// anchors are lines, such as a function's first, that come before the place.
	anchors []string
	// lines begin with +, - or a space.
	lines []string
	atEnd bool
}

func parseDiff(diff string) ([]hunk, error) {
	hunks := []hunk{{}}
	for _, line := range splitLines(strings.ReplaceAll(diff, "\r\n", "\n")) {
		h := &hunks[len(hunks)-1]
		switch anchor, begins := strings.CutPrefix(line, "@@"); {
		case begins && len(h.lines) > 0:
			hunks = append(hunks, hunk{anchors: []string{anchor}})
		case begins:
			h.anchors = append(h.anchors, anchor)
		case line == "*** End of File":
			h.atEnd = true
		case line == "*** End Patch" || strings.HasPrefix(line, `\ No newline`):
		case line == "":
			h.lines = append(h.lines, " ")
		case strings.ContainsAny(line[:1], "+- "):
			h.lines = append(h.lines, line)
		default:
			return nil, fmt.Errorf("a line of the diff must begin with +, -, a space or @@: %.80q", line)
		}
	}
	return hunks, nil
}

// applyDiff applies all of a diff or none of it.
func applyDiff(text, diff string) (string, error) {
	hunks, err := parseDiff(diff)
	if err != nil {
		return "", err
	}
	rest := splitLines(text)
	var done []string
	for _, h := range hunks {
		at, err := h.locate(rest)
		if err != nil {
			return "", err
		}
		done, rest = append(done, rest[:at]...), rest[at:]
		for _, line := range h.lines {
			switch line[0] {
			case '+':
				done = append(done, line[1:])
			case '-':
				rest = rest[1:]
			default: // the file's own line, whose spacing may differ from the diff's
				done, rest = append(done, rest[0]), rest[1:]
			}
		}
	}
	return joinLines(append(done, rest...), text), nil
}

func (h hunk) locate(lines []string) (int, error) {
	anchored := -1
	for _, anchor := range h.anchors {
		// An anchor is a hint: models also write line numbers there, or repeat one already passed.
		if anchor = strings.TrimSpace(anchor); anchor != "" {
			anchored += 1 + find(lines[anchored+1:], []string{anchor})
		}
	}
	var old []string
	for _, line := range h.lines {
		if line[0] != '+' {
			old = append(old, line[1:])
		}
	}
	from := max(anchored, 0)
	switch {
	case len(old) == 0 && anchored >= 0 && !h.atEnd:
		return anchored + 1, nil
	case len(old) == 0 || h.atEnd:
		from = max(0, len(lines)-len(old))
	}
	at := find(lines[from:], old)
	if at < 0 {
		return 0, errors.New("the file does not have these lines, so nothing was changed:\n" + strings.Join(old, "\n"))
	}
	return from + at, nil
}

// find returns where want begins in lines, or -1. An exact match anywhere beats one that ignores spacing.
func find(lines, want []string) int {
	for _, same := range []func(a, b string) bool{
		func(a, b string) bool { return a == b },
		func(a, b string) bool { return strings.TrimRight(a, " \t\r") == strings.TrimRight(b, " \t\r") },
		func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) },
	} {
		for i := range len(lines) - len(want) + 1 {
			if slices.EqualFunc(lines[i:i+len(want)], want, same) {
				return i
			}
		}
	}
	return -1
}
