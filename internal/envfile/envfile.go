// Package envfile adds the variables of a .env file to the environment.
package envfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/subosito/gotenv"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// maxValueLines is well above a certificate chain's length.
const maxValueLines = 500

var (
	word   = regexp.MustCompile(`\S+`)
	unmask = strings.NewReplacer("\x01", "$", "\x02", "#")
)

// mask hides the signs at which the library would cut a password such as pa$WORD or pa#word short.
func mask(text string) string {
	return word.ReplaceAllStringFunc(strings.ReplaceAll(text, "$", "\x01"), func(w string) string {
		return w[:1] + strings.ReplaceAll(w[1:], "#", "\x02") // one that begins a word begins a comment
	})
}

// Load sets the file's variables that the environment lacks or has empty. ${NAME} in a value stands for an
// earlier variable. An empty path names no file.
func Load(path string) error {
	if path == "" {
		return nil
	}
	text, err := yamlfile.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf(`there is no env file %s: create it, or give --env-file "" to do without`, path)
	} else if err != nil {
		return err
	}
	entries, err := parse(path, text)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return os.Getenv(e.name) != "" })
	for _, e := range entries {
		value, _, err := placeholder.ExpandEnv(e.value, nil)
		if err == nil {
			err = os.Setenv(e.name, value)
		}
		if err != nil {
			return e.Errorf("%s: %v", e.name, err)
		}
	}
	return nil
}

type entry struct {
	yamlfile.Position
	name, value string
}

// parse gives the library one entry at a time, because its errors have no line and repeat the secrets that follow.
func parse(path, text string) (entries []entry, err error) {
	var pending []string
	at := yamlfile.Position{File: path, Line: 1}
	for line := range strings.Lines(mask(text) + "\n") {
		pending = append(pending, line)
		values, err := gotenv.Unmarshal(strings.Join(pending, ""))
		if err != nil && len(pending) < maxValueLines {
			continue // a quoted value may go on
		} else if err != nil {
			break
		}
		for name, value := range values {
			entries = append(entries, entry{at, name, unmask.Replace(value)})
		}
		at.Line, pending = at.Line+len(pending), nil
	}
	if len(pending) > 0 {
		return nil, at.Errorf("write NAME=value, and close each quote")
	}
	return entries, nil
}
