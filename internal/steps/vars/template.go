// Package vars fills in the ${NAME} of test files, and turns values back into names for recordings.
package vars

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

var validName = regexp.MustCompile(`^[\p{L}_][\p{L}\p{N}_-]*$`)

// CheckName refuses a name that cannot be given to a value.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%.60q cannot name a value: use letters, digits, _ and -", name)
	}
	if slices.Contains(Builtins, name) || dated.MatchString(name) {
		return fmt.Errorf("${%s} is built in: choose another name", name)
	}
	return nil
}

// A Namer turns text into a template.
type Namer struct {
	// Values are what to write by name.
	Values map[string]string
	// Secrets stand by name already.
	Secrets []string
}

// Name replaces each value that text holds as whole words with its name.
func (n Namer) Name(text string) string {
	return n.name(text, func(a, b string) bool { return a == b })
}

// NameFolded is Name for text in which letter case makes no difference.
func (n Namer) NameFolded(text string) string { return n.name(text, strings.EqualFold) }

func (n Namer) name(text string, same func(a, b string) bool) string {
	candidates := n.candidates()
	var out strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(candidates, func(c candidate) bool {
			end := at + len(c.value)
			return end <= len(text) && same(text[at:end], c.value) && (c.anywhere || words.Whole(text, at, end))
		})
		switch {
		case i >= 0 && !strings.HasSuffix(text[:at], "$"): // after a dollar sign, a name would read as an escape
			out.WriteString(placeholder.Of(candidates[i].name))
			at += len(candidates[i].value)
		case placeholder.Starts(text[at:]):
			out.WriteString("$$") // which escapes it
			at++
		default:
			out.WriteByte(text[at])
			at++
		}
	}
	return out.String()
}

type candidate struct {
	name, value string
	// anywhere is for a value that cannot be part of a word by chance.
	anywhere bool
}

// candidates puts the longest value first, so that one which holds another wins.
func (n Namer) candidates() (all []candidate) {
	for _, name := range n.Secrets {
		all = append(all, candidate{name, placeholder.Of(name), true})
	}
	for name, value := range n.Values {
		if value != "" && !slices.Contains(n.Secrets, name) {
			all = append(all, candidate{name, value, name == unique || name == uniqueNumber})
		}
	}
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.name, b.name)) })
	return all
}
