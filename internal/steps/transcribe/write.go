package transcribe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Literal keeps a page's own ${…} from being read as a variable.
func Literal(text string) string { return placeholder.Escape(text, nil) }

// keys are YAML keys with their values, in order.
type keys []yamlfile.Pair

func (k keys) with(key string, value *yamlfile.Node) keys {
	return append(slices.Clip(k), yamlfile.Pair{Key: text(key), Value: value})
}

// withText leaves out a key that has no text.
func (k keys) withText(key, value string) keys {
	if value == "" {
		return k
	}
	return k.with(key, text(Literal(value)))
}

func (k keys) node() *yamlfile.Node { return &yamlfile.Node{Kind: yamlfile.Map, Pairs: k} }

func (k keys) step() string { return spec.FormatStep(k.node()) }

func text(value string) *yamlfile.Node { return &yamlfile.Node{Kind: yamlfile.Scalar, Text: value} }

func number(n int) *yamlfile.Node { return text(strconv.Itoa(n)) }

// texts writes a list of one as its item.
func texts(values []string) *yamlfile.Node {
	if len(values) == 1 {
		return text(values[0])
	}
	list := &yamlfile.Node{Kind: yamlfile.List}
	for _, value := range values {
		list.Items = append(list.Items, text(value))
	}
	return list
}

// place says where a name's element is.
func (n Name) place() keys {
	place := keys{}.withText("in", n.In)
	if n.Nth > 0 {
		return place.with("nth", number(n.Nth))
	}
	return place
}

// node writes a whole name as one value.
func (n Name) node() *yamlfile.Node {
	if n.isWords() && n.In == "" {
		return text(Literal(n.Text))
	}
	what := keys{}.withText("role", n.Role).withText("text", n.Text).withText("test_id", n.TestID).withText("css", n.CSS)
	return append(what, n.place()...).node()
}

// after writes a name as a verb's value, with its place on lines of its own.
func (n Name) after(verb string) keys {
	what := Name{Text: n.Text, Role: n.Role, TestID: n.TestID, CSS: n.CSS}
	return append(keys{}.with(verb, what.node()), n.place()...)
}

// Hover is the step that moves the pointer onto the name's element.
func (n Name) Hover() string { return n.after("hover").step() }

func (s *step) text() string {
	switch s.verb {
	case "fill", "select":
		return s.form().step()
	case "press":
		return keys{}.with("press", texts(s.words)).step()
	case "type":
		return keys{}.withText("type", strings.Join(s.words, "")).step()
	case "upload":
		upload := keys{}.with("upload", texts(s.words))
		if opener, ok := s.event.(Clicked); ok {
			upload = upload.with("to", opener.On.Name.node())
		}
		return upload.step()
	}
	return s.fromEvent().step()
}

func (s *step) form() keys {
	first := s.fields[0]
	if !first.Field.Name.isWords() {
		return keys{}.with(s.verb, texts(first.Values)).with("into", first.Field.Name.node())
	}
	var fields keys
	for _, change := range s.fields {
		fields = fields.with(Literal(change.Field.Name.Text), texts(change.Values))
	}
	return keys{}.with(s.verb, fields.node()).withText("in", first.Field.Name.In)
}

func (s *step) fromEvent() (written keys) {
	switch event := s.event.(type) {
	case Clicked:
		written = event.On.Name.after(s.verb).withText("button", event.Button)
		if event.At != nil {
			written = written.with("at", texts([]string{strconv.Itoa(event.At.X) + "%", strconv.Itoa(event.At.Y) + "%"}))
		}
		if len(event.Hold) > 0 {
			written = written.with("hold", texts(event.Hold))
		}
	case Opened:
		written = keys{}.with("goto", text(event.Address))
	case Dragged:
		written = event.From.Name.after("drag").with("to", event.To.Name.node())
	case Answered:
		answer := map[bool]string{true: "accept", false: "dismiss"}[event.Accept]
		written = keys{}.withText("dialog", answer).withText("says", event.Says)
		if event.Reply != nil && event.Accept {
			written = written.with("reply", text(Literal(*event.Reply)))
		}
	}
	return written
}
