package outline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Changes returns the lines that went, marked "-", those that came, marked "+", and the controls
// that changed in place, marked "~". The line above those that went or came is marked "=".
func Changes(before, after []string) (changes []string) {
	old, now := strings.Join(before, "\n")+"\n", strings.Join(after, "\n")+"\n"
	const contextLines = 1
	diff, _ := udiff.ToUnifiedDiff("", "", old, udiff.Lines(old, now), contextLines) // the edits are those of this text
	for _, hunk := range diff.Hunks {
		var r run
		for _, line := range hunk.Lines {
			switch text := strings.TrimSuffix(line.Content, "\n"); line.Kind {
			case udiff.Delete:
				r.went = append(r.went, text)
			case udiff.Insert:
				r.came = append(r.came, text)
			default:
				changes, r = append(changes, r.lines()...), run{above: text}
			}
		}
		changes = append(changes, r.lines()...)
	}
	return changes
}

// A run is the changes between two lines that stayed.
type run struct {
	above      string
	went, came []string
}

var refAtEnd = regexp.MustCompile(`\[e\d+\]$`)

func refsOf(lines []string) map[string]bool {
	refs := map[string]bool{}
	for _, line := range lines {
		refs[refAtEnd.FindString(line)] = true
	}
	delete(refs, "")
	return refs
}

func (r run) lines() (lines []string) {
	wentRefs, cameRefs := refsOf(r.went), refsOf(r.came)
	for _, line := range r.went {
		if !cameRefs[refAtEnd.FindString(line)] {
			lines = append(lines, "-"+line)
		}
	}
	for _, line := range r.came {
		if wentRefs[refAtEnd.FindString(line)] {
			lines = append(lines, "~"+line)
		} else {
			lines = append(lines, "+"+line)
		}
	}
	needsPlace := slices.ContainsFunc(lines, func(line string) bool { return line[0] != '~' })
	if needsPlace && r.above != "" {
		return slices.Insert(lines, 0, "="+r.above)
	}
	return lines
}
