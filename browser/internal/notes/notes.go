// Package notes collects what a model should be told with its next screenshot.
package notes

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pillion-dev/pillion/browser/internal/clip"
)

// maxNotes is as many as are worth reading. The oldest make way.
const maxNotes = 20

// A Note tells a model what a screenshot cannot.
type Note struct {
	// Kind is "tab", "dialog", "download", "blocked", "print", "link", "keys", "error", "unsettled" or "recovered".
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// A List holds the notes that have not been taken. The zero value is empty.
type List struct {
	mu    sync.Mutex
	notes []Note
}

// Add adds a note, unless the same is there already.
func (l *List) Add(kind, format string, args ...any) {
	note := Note{kind, fmt.Sprintf(format, args...)}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.notes, note) {
		l.notes = append(l.notes[max(0, len(l.notes)-maxNotes+1):], note)
	}
}

// AddPrint says that printing was asked for.
func (l *List) AddPrint() {
	l.Add("print", "The page was to be printed, but there is no printer. Nothing was printed.")
}

// AddLink says that a link to another program was followed.
func (l *List) AddLink(url string) {
	l.Add("link", "The link to %q is for another program, and was not opened.", clip.To(clip.Quote, url))
}

// Any reports whether there are notes.
func (l *List) Any() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.notes) > 0
}

// Take returns the notes and forgets them.
func (l *List) Take() []Note {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := l.notes
	l.notes = nil
	return taken
}
