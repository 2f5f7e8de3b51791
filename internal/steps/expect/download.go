package expect

import (
	"cmp"
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// maxRead is how much of a download is looked at.
const maxRead = 16 << 20

func (c Checker) expectDownload(ctx context.Context, e spec.Expect) error {
	if e.Download == "" {
		return nil
	}
	var names []string
	for _, d := range slices.Backward(c.Page.Log.Recent(ctx).Downloads) {
		// A second file of one name is saved under a numbered one.
		if names = append(names, d.Name); !words.Glob(e.Download, d.Name) && !words.Glob(e.Download, numbered.ReplaceAllString(d.Name, "$1")) {
			continue
		}
		content, err := readSome(d.Path)
		if err == nil && !words.Contains(content, c.Scope.Reveal(e.Contains)) {
			return verdict.Errorf("%s does not hold that text", d.Name).Versus(strconv.Quote(e.Contains), c.Page.Excerpt(content))
		}
		return err
	}
	return verdict.Errorf("no such file was downloaded").Versus(e.Download, cmp.Or(strings.Join(names, ", "), "no download"))
}

var numbered = regexp.MustCompile(` \(\d+\)(\.[^.]*|)$`)

func readSome(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxRead))
	return string(content), err
}
