package secret

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

// maxFieldName is more than any name has that says what its field is for.
const maxFieldName = 64

// A field is a named value within a text.
type field struct {
	name       string
	class      class
	start, end int  // of the value
	inQuery    bool // it is written name=value, as in a URL or a form
}

// hideFields hides the passwords and tokens that their place in a text gives away.
func hideFields(text string) string {
	var out strings.Builder
	copied := 0
	for f := range secretFields(text) {
		if !isHidden(text[f.start:f.end]) {
			out.WriteString(text[copied:f.start] + placeholder.Of(fieldName))
			copied = f.end
		}
	}
	if copied > 0 {
		text = out.String() + text[copied:]
	}
	for _, shape := range shapes {
		if strings.Contains(text, shape.sign) {
			text = shape.hide(text)
		}
	}
	return text
}

var hiddenValue = regexp.MustCompile(`^(\w+ )?…?` + placeholder.Pattern + `…?$`)

// isHidden reports whether a value has nothing left to hide.
func isHidden(value string) bool { return value == "" || hiddenValue.MatchString(value) }

// A shape finds secrets that are not written name=value or name: value. Its first group is a name, or empty, and its second the value.
type shape struct {
	sign    string // which every match holds, and few texts do
	pattern *regexp.Regexp
}

var shapes = []shape{
	{"@", regexp.MustCompile(`\w://()[^\s/:@"'?#]*:([^\s/"?#]+)@`)},                                      // a URL's password
	{"earer", regexp.MustCompile(`\b[Bb]earer ()([\w.~+/=-]{16,})`)},                                     // an Authorization value
	{"eyJ", regexp.MustCompile(`()(eyJ[\w-]{8,}\.[\w-]{8,}[\w.-]*)`)},                                    // a JSON web token
	{"form-data", regexp.MustCompile(`form-data; name="([^"]+)"\r?\n\r?\n([^\r\n]+)`)},                   // a part of a form
	{"</", regexp.MustCompile(`<([\w:-]+)>([^<]+)</`)},                                                   // an XML element
	{`name="`, regexp.MustCompile(`name="([^"]+)"(?: [\w-]+="[^"]*")*? (?:value|content)="([^"]+)"`)},    // an HTML input or meta
	{`"value"`, regexp.MustCompile(`"(?:name|key)": ?"([^"]+)",\s*"value": ?"((?:[^"\\]|\\.)+)(?:"|$)`)}, // a list of pairs in JSON
}

func (s shape) hide(text string) string {
	var out strings.Builder
	copied := 0
	for _, at := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
		name, start, end := text[at[2]:at[3]], at[4], at[5]
		if (name == "" || classOf(name) == secretField) && !isHidden(text[start:end]) {
			out.WriteString(text[copied:start] + placeholder.Of(fieldName))
			copied = end
		}
	}
	return out.String() + text[copied:]
}

// secretFields yields the secret fields of the URLs, forms and JSON in a text, also of those that stand escaped within
// others. It reads what is broken or cut off too, since it never looks further than one name and its value.
func secretFields(text string) iter.Seq[field] {
	return func(yield func(field) bool) {
		r := fieldReader{text: text}
		for at := 0; at < len(text); at++ {
			var f field
			var found bool
			switch {
			case text[at] == '=':
				f, found = r.queryField(at, at+1, "&")
			case text[at] == ':':
				f, found = r.jsonField(at)
			case text[at] == '%' && hasPrefixFold(text[at:], "%3D"):
				f, found = r.queryField(at, at+len("%3D"), "%26")
			}
			if !found {
				continue
			}
			if f.isSecret(text) && !yield(f) {
				return
			}
			if f.class == secretField || f.inQuery { // a code's string may hold a program, with fields of its own
				at = f.end - 1
			}
		}
	}
}

// A fieldReader reads the fields whose names may be those of secrets.
type fieldReader struct {
	text    string
	classes map[string]class // a long text has the same few names again and again
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// named begins the field whose name ends at a place.
func (r *fieldReader) named(end int) field {
	start := end
	for start > max(0, end-maxFieldName) && (isAlphanumeric(r.text[start-1]) || strings.IndexByte("_-.[]%", r.text[start-1]) >= 0) {
		start--
	}
	name := r.text[start:end]
	if !mayNameSecret(name) {
		return field{}
	}
	if r.classes == nil {
		r.classes = map[string]class{}
	}
	if _, known := r.classes[name]; !known {
		r.classes[name] = classOf(name)
	}
	return field{name: name, class: r.classes[name]}
}

func (r *fieldReader) queryField(nameEnd, start int, separator string) (f field, found bool) {
	f, text := r.named(nameEnd), r.text
	if f.class == plainField {
		return f, false
	}
	if f.start, f.end, found = quotedValue(text, start); found {
		return f, true
	}
	end := start
	for end < len(text) && strings.IndexByte("&#\"<>\\ \t\r\n", text[end]) < 0 && !strings.HasPrefix(text[end:], separator) {
		end++
	}
	f.start, f.end, f.inQuery = start, end, true
	return f, true
}

// jsonField also reads an object as a console shows it, and a GraphQL argument, whose names have no quotes.
func (r *fieldReader) jsonField(colon int) (f field, found bool) {
	text := r.text
	beforeQuote := strings.TrimRight(text[:colon], `"'\ `)
	if f = r.named(len(beforeQuote)); f.class == plainField {
		return f, false
	}
	start := len(text) - len(strings.TrimLeft(text[colon+1:], " \t\r\n"))
	beforeName := strings.TrimRight(strings.TrimSuffix(beforeQuote, f.name), " \t\r\n")
	quotedName := strings.ContainsAny(text[len(beforeQuote):colon], `"'`)
	if !quotedName && (beforeName == "" || strings.IndexByte("{(,", beforeName[len(beforeName)-1]) < 0) {
		return f, false // a sentence, such as "Wrong password: try again"
	}
	if f.start, f.end, found = quotedValue(text, start); found {
		return f, true
	}
	f.start, f.end = start, len(text)
	if length := strings.IndexAny(text[start:], ",{}[]()\"'$ \t\r\n"); length >= 0 {
		f.end = start + length
	}
	rest := strings.TrimLeft(text[f.end:], " \t\r\n")
	closed := rest == "" || strings.IndexByte(",})", rest[0]) >= 0
	return f, closed && !slices.Contains([]string{"", "true", "false", "null", "undefined"}, text[f.start:f.end])
}

// quotedValue finds the inside of the string that opens at a place. In JSON within JSON, its quotes are escaped.
func quotedValue(text string, open int) (start, end int, ok bool) {
	escapes := len(text[open:]) - len(strings.TrimLeft(text[open:], `\`))
	start = open + escapes + 1
	if start > len(text) || text[start-1] != '"' && text[start-1] != '\'' {
		return 0, 0, false
	}
	run := 0 // of backslashes
	for end = start; end < len(text) && text[end] != '\n'; end++ {
		// At this depth a backslash of the value is 2*(escapes+1) of them, so a closing quote has that many and its own.
		if text[end] == text[start-1] && run%(2*(escapes+1)) == escapes {
			return start, end - escapes, true
		}
		if text[end] == '\\' {
			run++
		} else {
			run = 0
		}
	}
	return start, end, true
}
