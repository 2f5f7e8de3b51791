package expect

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/ledongthuc/pdf"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// maxDownloadMB is the largest file whose text is looked at.
const maxDownloadMB = 64

// numbered is what tells a second file of one name from the first.
var numbered = regexp.MustCompile(` \(\d+\)(\.[^.]*|)$`)

func (c Checker) expectDownload(ctx context.Context, e spec.Expect) error {
	if e.Download == "" {
		return nil
	}
	var names []string
	for _, d := range slices.Backward(c.Page.Log.Recent(ctx).Downloads) {
		names = append(names, d.Name)
		if !words.Glob(e.Download, d.Name) && !words.Glob(e.Download, numbered.ReplaceAllString(d.Name, "$1")) {
			continue
		}
		if e.Contains == "" {
			return nil
		}
		text, isPDF, err := textOfFile(d.Path)
		if err != nil {
			return fmt.Errorf("the text of %s cannot be read: %w", d.Name, err)
		}
		return c.Holds(TextRule{Partial: e.Partial, Data: !isPDF}, text, e.Contains, "in "+d.Name)
	}
	return verdict.Errorf("no such file was downloaded").Versus(e.Download, cmp.Or(strings.Join(names, ", "), "no download"))
}

func textOfFile(path string) (text string, isPDF bool, err error) {
	data, err := files.ReadText(path, maxDownloadMB)
	if err != nil || !bytes.HasPrefix(data, []byte("%PDF-")) {
		return string(data), false, err
	}
	text, err = textOfPDF(data)
	return text, true, err
}

func textOfPDF(data []byte) (text string, err error) {
	defer func() {
		if fault := recover(); fault != nil { // the library reports a damaged file so
			err = fmt.Errorf("it is a damaged PDF: %v", fault)
		}
	}()
	document, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for number := 1; number <= document.NumPage(); number++ {
		var last pdf.Text
		for _, letter := range document.Page(number).Content().Text {
			out.WriteString(gapBetween(last, letter) + letter.S)
			last = letter
		}
		out.WriteByte('\n')
	}
	if strings.TrimSpace(out.String()) == "" {
		return "", errors.New("it is a PDF with only pictures")
	}
	return out.String(), nil
}

// gapBetween returns the white space that two letters' places stand for, since a PDF need not hold any.
func gapBetween(last, next pdf.Text) string {
	const lineShift, wordGap = 0.5, 0.15 // in font sizes: more than a superscript, and more than kerning
	size := math.Abs(next.FontSize)
	width := cmp.Or(last.W, size) // some fonts do not tell, and no letter is much wider than high
	switch {
	case math.Abs(next.Y-last.Y) > lineShift*size:
		return "\n"
	case next.X-last.X-width > wordGap*size:
		return " "
	}
	return ""
}
