// Package vars fills in the ${NAME} of test files, and turns values back into names for recordings.
package vars

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/words"
)

// MaxText is the longest that a text may become, in bytes.
const MaxText = 1 << 20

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

// Expand replaces each ${NAME} with what value gives for it, and $${ with ${.
func Expand(text string, value func(name string) (string, error)) (string, error) {
	return rewrite(text, "${", value)
}

// Substitute replaces only the given names. What it returns is still a template.
func Substitute(text string, values map[string]string) (string, error) {
	return rewrite(text, "$${", func(name string) (string, error) {
		if value, ok := values[name]; ok {
			return value, nil
		}
		return "${" + name + "}", nil
	})
}

// Names lists the names that a template uses, up to its first fault.
func Names(text string) (names []string) {
	_, _ = Expand(text, func(name string) (string, error) { // faults are reported when the file is read
		names = append(names, name)
		return "", nil
	})
	return names
}

func rewrite(text, escaped string, value func(string) (string, error)) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		if !found {
			return out.String() + text, nil
		}
		if literal, ok := strings.CutSuffix(before, "$"); ok {
			out.WriteString(literal + escaped)
			text = rest
			continue
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New("a ${ is never closed: add the }, or write $${ for the two characters themselves")
		}
		filled, err := value(strings.TrimSpace(name))
		if err != nil {
			return "", err
		}
		if out.WriteString(before + filled); out.Len() > MaxText {
			return "", fmt.Errorf("with its values filled in, the text is longer than %d MB", MaxText>>20)
		}
		text = after
	}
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
			out.WriteString("${" + candidates[i].name + "}")
			at += len(candidates[i].value)
		case strings.HasPrefix(text[at:], "${"):
			out.WriteString("$${")
			at += 2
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
		all = append(all, candidate{name, "${" + name + "}", true})
	}
	for name, value := range n.Values {
		if value != "" && !slices.Contains(n.Secrets, name) {
			all = append(all, candidate{name, value, name == unique || name == uniqueNumber})
		}
	}
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.name, b.name)) })
	return all
}
