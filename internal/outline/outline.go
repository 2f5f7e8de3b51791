// Package outline shows a page's outline to a model: with short references to its controls, in
// pieces that say where they end, and as the changes since the last one.
package outline

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
)

// maxRefs bounds what a long session remembers of controls that are no longer shown.
const maxRefs = 50_000

// Refs numbers the controls of one session. A number is never given to another element.
// The zero value is ready to use. It is not safe for concurrent use.
type Refs struct {
	numbers map[browser.Handle]int
	last    int
}

// Number returns the number of each line's control, and zero for a line without one.
func (r *Refs) Number(lines []browser.OutlineLine) []int {
	numbers, shown := make([]int, len(lines)), map[browser.Handle]int{}
	for i, line := range lines {
		if line.Handle == 0 {
			continue
		}
		if numbers[i] = r.numbers[line.Handle]; numbers[i] == 0 {
			r.last++
			numbers[i] = r.last
		}
		shown[line.Handle] = numbers[i]
	}
	if r.numbers == nil || len(r.numbers) > maxRefs {
		r.numbers = shown
	}
	maps.Copy(r.numbers, shown)
	return numbers
}

// Handle returns the element of a reference such as e12 or ref_12.
func (r *Refs) Handle(ref string) (browser.Handle, error) {
	number, _ := strconv.Atoi(strings.TrimLeft(strings.Trim(ref, "[] "), "ref_")) // no element has the number 0
	for handle, n := range r.numbers {
		if n == number {
			return handle, nil
		}
	}
	return 0, fmt.Errorf("no outline of this session has the reference %.40q", ref)
}

// Stale is the error for a reference whose element is gone.
func Stale(ref string) error {
	return fmt.Errorf("%s is no longer on the page, which has changed or was drawn anew: read it again", ref)
}

// Lines spells an outline, with each control's reference as [e12].
func (r *Refs) Lines(lines []browser.OutlineLine) []string {
	spelled := make([]string, len(lines))
	for i, number := range r.Number(lines) {
		spelled[i] = strings.Repeat(" ", lines[i].Depth) + lines[i].Text
		if number > 0 {
			spelled[i] += fmt.Sprintf(" [e%d]", number)
		}
	}
	return spelled
}

// Piece joins the lines from one on, counting from 1, that fit a number of bytes. If some are left it says how to read on.
func Piece(lines []string, from, maxBytes int) string {
	from = max(from, 1)
	if from > len(lines) {
		return fmt.Sprintf("(there are only %d lines)", len(lines))
	}
	end, size := from, len(lines[from-1])
	for end < len(lines) && size+len(lines[end]) < maxBytes {
		size += len(lines[end]) + 1
		end++
	}
	text := strings.Join(lines[from-1:end], "\n")
	if end < len(lines) {
		text += fmt.Sprintf("\n(cut after line %d of %d: call outline with from: %d, or with find)", end, len(lines), end+1)
	}
	return text
}

func depthOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// Find returns the lines that hold a text, whatever its case, with what is around and inside them, and their tables' headings.
func Find(lines []string, text string) (found []string) {
	text = strings.ToLower(text)
	keep := make([]bool, len(lines))
	var around []int // the lines above this one that hold it, or head its columns
	inside := -1     // the depth of the match that this line is in
	for i, line := range lines {
		depth := depthOf(line)
		for len(around) > 0 && !leadsTo(lines[around[len(around)-1]], depth) {
			around = around[:len(around)-1]
		}
		if around = append(around, i); depth <= inside {
			inside = -1
		}
		if inside < 0 && strings.Contains(strings.ToLower(line), text) {
			inside = depth
			for _, outer := range around {
				keep[outer] = true
			}
		}
		keep[i] = inside >= 0
	}
	for i, line := range lines {
		if keep[i] {
			found = append(found, line)
		}
	}
	return found
}

// leadsTo reports whether a line is needed to understand a later one at some depth.
func leadsTo(line string, depth int) bool {
	return depthOf(line) < depth || depthOf(line) == depth && strings.HasPrefix(line[depth:], "columns ")
}
