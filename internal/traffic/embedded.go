package traffic

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var (
	// flightChunk is how Next.js puts a piece of React's wire format into a page.
	flightChunk = regexp.MustCompile(`^\s*self\.__next_f\.push\((\[1,.*\])\);?\s*$`)
	// idAttribute holds the id of something that it names, as data-project-id does.
	idAttribute = regexp.MustCompile(`^data-([\w-]+-id)$`)
	// jsonStart is where an object, or a list of objects or lists, may begin in a script.
	jsonStart = regexp.MustCompile(`(?:^|[=(:,])\s*(\{\s*"|\[\s*[\[{])`)
	// flatLiteral is an object in a script's own syntax with none inside it, and literalMember one of its single values.
	flatLiteral   = regexp.MustCompile(`\{\s*[A-Za-z_$][\w$]*\s*:[^{}]*\}`)
	literalMember = regexp.MustCompile(`([A-Za-z_$][\w$]*)\s*:\s*(?:"([^"\\]*)"|'([^'\\]*)'|(-?[\d.]+|true|false))\s*[,}]`)
)

// InCode is the key of the objects in a script that also hold expressions. They may have an id, but are no document that the page loaded.
const InCode = "(code)"

// maxFalseStarts bounds the places in one script that look like JSON and are not, since each may be read to the script's end.
const maxFalseStarts = 100

// embedded returns the data that a server has put into a page's scripts and attributes.
func embedded(page string) (trees []*Node) {
	var flight strings.Builder
	ids := url.Values{}
	tokens, inScript := html.NewTokenizer(strings.NewReader(page)), false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		for _, attribute := range token.Attr {
			if value := parseJSON(attribute.Val); isContainer(value) {
				trees = append(trees, Tree(value))
			} else if name := idAttribute.FindStringSubmatch(attribute.Key); name != nil {
				ids.Add(name[1], attribute.Val)
			}
		}
		if inScript && kind == html.TextToken {
			if chunk := flightChunk.FindStringSubmatch(token.Data); chunk != nil {
				flight.WriteString(parseJSON(chunk[1]).Get("1").Str)
			} else {
				trees = append(trees, inScriptText(token.Data)...)
			}
		}
		inScript = kind == html.StartTagToken && token.Data == "script"
	}
	if len(ids) > 0 {
		trees = append(trees, Tree(formJSON(ids)))
	}
	if flight.Len() > 0 {
		trees = append(trees, Tree(toJSON(flightRows(flight.String()))))
	}
	return trees
}

func inScriptText(script string) (trees []*Node) {
	for rest, misses := script, 0; misses < maxFalseStarts; {
		start := jsonStart.FindStringSubmatchIndex(rest)
		if start == nil {
			break
		}
		rest = rest[start[2]:]
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&value) == nil {
			trees, rest = append(trees, Tree(parseJSON(string(value)))), rest[len(value):]
		} else {
			rest, misses = rest[1:], misses+1
		}
	}
	var data, code []map[string]string
	for _, literal := range flatLiteral.FindAllString(script, -1) {
		members := map[string]string{}
		for _, member := range literalMember.FindAllStringSubmatch(literal, -1) {
			members[member[1]] = member[2] + member[3] + member[4]
		}
		switch isPlain := strings.Trim(literalMember.ReplaceAllString(literal, ""), "{} \t\r\n") == ""; {
		case len(members) > 1 && isPlain:
			data = append(data, members)
		case len(members) > 1:
			code = append(code, members)
		}
	}
	if len(data) > 0 {
		trees = append(trees, Tree(toJSON(data)))
	}
	if len(code) > 0 {
		trees = append(trees, Tree(toJSON(map[string]any{InCode: code})))
	}
	return trees
}
