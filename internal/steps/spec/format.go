package spec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// StepYAML writes one step, given as JSON or YAML, as a person would put it in a test file.
func StepYAML(data []byte) (string, error) {
	node, err := yamlfile.Parse("step", data)
	if err != nil {
		return "", err
	}
	if _, err := readStep(node); err != nil {
		return "", err
	}
	return FormatStep(node), nil
}

// FormatStep writes a step without its dash: the verb first, and a line for each option and for each field of a form.
func FormatStep(step *yamlfile.Node) string {
	pairs := slices.Clone(step.Pairs)
	if at, err := findVerb(step); err == nil {
		pairs = slices.Insert(slices.Delete(pairs, at, at+1), 0, step.Pairs[at])
	}
	var lines []string
	for _, pair := range pairs {
		isForm := pair.Key.Text == "fill" && len(pair.Value.Pairs) > 0
		if !isForm {
			lines = append(lines, formatPair(pair, false))
			continue
		}
		lines = append(lines, "fill:")
		for _, field := range pair.Value.Pairs {
			lines = append(lines, indentStep+formatPair(field, false))
		}
	}
	return strings.Join(lines, "\n")
}

func formatPair(pair yamlfile.Pair, inBraces bool) string {
	key := formatScalar(pair.Key, true) // the stricter rule also keeps a key from being taken for something else
	return key + ": " + formatValue(pair.Value, inBraces)
}

func formatValue(n *yamlfile.Node, inBraces bool) string {
	var parts []string
	switch n.Kind {
	case yamlfile.List:
		for _, item := range n.Items {
			parts = append(parts, formatValue(item, true))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case yamlfile.Map:
		for _, pair := range n.Pairs {
			parts = append(parts, formatPair(pair, true))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yamlfile.Null:
		return "null"
	default:
		return formatScalar(n, inBraces)
	}
}

var (
	// plainText can stand without quotes: it starts with no indicator, and holds no comment, key or odd space.
	plainText = regexp.MustCompile(`^[\pL\pN$/(€£¥][\pL\pM\pN\pP\pS ]*$`)
	breaksUp  = regexp.MustCompile(`: | #|[: ]$|  `)
	// notText is what YAML would read as a number, a boolean or nothing.
	notText = regexp.MustCompile(`(?i)^(true|false|null|[-+]?[\d._]+(e[-+]?\d+)?|0[xo][\da-f]+)$`)
)

func formatScalar(n *yamlfile.Node, inBraces bool) string {
	switch {
	case notText.MatchString(n.Text) && !n.Quoted && !strings.EqualFold(n.Text, "null"):
		return n.Text
	case notText.MatchString(n.Text), !plainText.MatchString(n.Text), breaksUp.MatchString(n.Text):
	case inBraces && strings.ContainsAny(n.Text, ",[]{}:?"):
	default:
		return n.Text
	}
	return strconv.QuoteToGraphic(n.Text) // YAML has all of Go's escapes
}
