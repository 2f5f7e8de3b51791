package progress

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
)

// Style colours text if its writer is a terminal that wants it.
type Style struct{ on bool }

// StyleOf returns the style for a writer.
func StyleOf(w io.Writer) Style {
	return Style{IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (s Style) paint(code, text string) string {
	if !s.on || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold is for what the eye should find first.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim is for detail.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Good is for success.
func (s Style) Good(text string) string { return s.paint("32", text) }

// Bad is for failure.
func (s Style) Bad(text string) string { return s.paint("31", text) }

// Warn is for what may matter.
func (s Style) Warn(text string) string { return s.paint("33", text) }

// Link prints an address to open.
func Link(out io.Writer, label, address string) {
	fmt.Fprintf(out, "%s: %s\n", label, StyleOf(out).paint("36", address))
}

// Safe keeps a page's or a model's text from steering a terminal: control characters other than
// line breaks and tabs, and those that reorder text, are spelled out.
// So that it cannot steer a CI runner either, a backslash breaks whatever would be a command there.
func Safe(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069' {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return runnerCommand.ReplaceAllString(safe.String(), `$1$3\$2$4`)
}

// runnerCommand matches the start of a command to GitHub's or Azure's runner: ##[ anywhere, and ::name:: at the start of a line.
var runnerCommand = regexp.MustCompile(`(?mi)(##(?:vso)?)(\[)|^([\pZ\t]*:)(:[a-z])`)

// Line is Safe on one line of at most width characters.
func Line(text string, width int) string {
	runes := []rune(Safe(strings.Join(strings.Fields(text), " ")))
	if len(runes) > width {
		runes = append(runes[:width-1], '…')
	}
	return string(runes)
}

// Duration spells a time as precisely as a person cares for.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// Count spells a number with thousands apart, and its noun in the right number.
func Count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

// Dollars spells a cost, so that a small one does not read as nothing.
func Dollars(cost float64) string {
	if cost > 0 && cost < 0.01 {
		return fmt.Sprintf("$%.4f", cost)
	}
	return fmt.Sprintf("$%.2f", cost)
}

// Quote makes a path or an argument safe to paste into a shell.
func Quote(word string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-:+@", r)
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(Safe(word), "'", `'\''`) + "'"
}
