package words

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Glob reports whether all of text fits a pattern in which * stands for anything.
func Glob(pattern, text string) bool {
	return matches(strings.ReplaceAll(regexp.QuoteMeta(Fold(pattern)), `\*`, ".*"), Fold(text))
}

var pathStars = strings.NewReplacer(`\*\*`, ".*", `/\*`, "/[^/]+", `\*`, "[^/]*")

// GlobPath is Glob for an address: case counts, * stays within a segment, and ** crosses them.
func GlobPath(pattern, path string) bool {
	quoted := strings.ReplaceAll(regexp.QuoteMeta(norm.NFC.String(pattern)), `\*\*`, ".*")
	return matches(pathStars.Replace(quoted), norm.NFC.String(path))
}

func matches(expression, text string) bool {
	matched, err := regexp.MatchString("(?s)^"+expression+"$", text)
	return err == nil && matched
}
