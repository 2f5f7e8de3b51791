package traffic

import (
	"compress/gzip"
	"encoding/xml"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// maxUnzipped bounds what a compressed body may grow to. The page log keeps no more of a plain one.
const maxUnzipped = 8 << 20

// unzipped returns a body that is not whole gzip, or is too large, as it is.
func unzipped(body string) string {
	if !strings.HasPrefix(body, "\x1f\x8b") {
		return body
	}
	reader, err := gzip.NewReader(strings.NewReader(body))
	if err != nil {
		return body
	}
	plain, err := io.ReadAll(io.LimitReader(reader, maxUnzipped+1))
	if err != nil || len(plain) > maxUnzipped {
		return body
	}
	return string(plain)
}

// An xmlElement is any element of a document.
type xmlElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr   `xml:",any,attr"`
	Children   []xmlElement `xml:",any"`
	Text       string       `xml:",chardata"`
}

// xmlJSON reads XML as an object of its attributes and elements. What is no XML stays text.
func xmlJSON(body string) gjson.Result {
	var root xmlElement
	if xml.Unmarshal([]byte(body), &root) != nil {
		return textJSON(body)
	}
	return toJSON(root.value())
}

func (e xmlElement) value() any {
	values := map[string][]any{}
	for _, attribute := range e.Attributes {
		if attribute.Name.Space != "xmlns" && attribute.Name.Local != "xmlns" {
			values[attribute.Name.Local] = append(values[attribute.Name.Local], attribute.Value)
		}
	}
	for _, child := range e.Children {
		values[child.XMLName.Local] = append(values[child.XMLName.Local], child.value())
	}
	text := strings.TrimSpace(e.Text)
	if len(values) == 0 {
		return text
	}
	if text != "" {
		values["text"] = append(values["text"], text)
	}
	return listsIfRepeated(values)
}

// listsIfRepeated makes a list only of a name that is there more than once.
func listsIfRepeated[T any](values map[string][]T) map[string]any {
	members := map[string]any{}
	for name, all := range values {
		members[name] = all
		if len(all) == 1 {
			members[name] = all[0]
		}
	}
	return members
}
