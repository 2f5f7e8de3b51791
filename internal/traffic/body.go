package traffic

import (
	"cmp"
	"encoding/json"
	"mime"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
)

// maxNesting bounds the brackets that are open at once in JSON that is read, since reading them recurses.
const maxNesting = 1000

// parseJSON returns a result that does not exist for text that is not JSON.
func parseJSON(text string) gjson.Result {
	if nesting(text) > maxNesting || !gjson.Valid(text) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// nesting returns how deep the brackets of JSON go.
func nesting(text string) (deepest int) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '"':
			quoted = !quoted
		case quoted && char == '\\':
			i++
		case !quoted && (char == '{' || char == '['):
			depth++
			deepest = max(deepest, depth)
		case !quoted && (char == '}' || char == ']'):
			depth--
		}
	}
	return deepest
}

func isContainer(value gjson.Result) bool { return value.IsObject() || value.IsArray() }

// raw lets a part of one JSON value go into another.
func raw(value gjson.Result) json.RawMessage {
	if value.Raw == "" {
		return json.RawMessage("null")
	}
	return json.RawMessage(value.Raw)
}

// toJSON encodes maps, slices, scalars and what [raw] returns.
func toJSON(value any) gjson.Result {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return gjson.Result{}
	}
	return gjson.Parse(strings.TrimSpace(text.String()))
}

// textJSON is text as a JSON string. It keeps bytes that are not UTF-8.
func textJSON(text string) gjson.Result {
	return gjson.Result{Type: gjson.String, Str: text, Raw: string(gjson.AppendJSONString(nil, text))}
}

// jsonOrText reads an object or a list as JSON, and anything else as text.
func jsonOrText(text string) gjson.Result {
	if value := parseJSON(text); isContainer(value) {
		return value
	}
	return textJSON(text)
}

func mediaType(contentType string) string {
	kind, _, _ := mime.ParseMediaType(contentType) // without a type, the body's own looks decide
	return kind
}

var formLike = regexp.MustCompile(`^[\w.%\[\]-]+=\S*$`)

func bodyOf(r browser.Request) gjson.Result {
	r.RequestBody = unzipped(r.RequestBody)
	kind, body := mediaType(r.RequestType), parseJSON(r.RequestBody)
	switch {
	case r.Form != nil:
		return formJSON(multipartValues(r.Form))
	case r.RequestBody == "":
		return formJSON(queryOf(r.URL))
	case isContainer(body), body.Exists() && strings.HasSuffix(kind, "json"):
		return body
	case strings.Contains(kind, "ndjson"):
		return jsonLines(r.RequestBody)
	case strings.HasSuffix(kind, "xml"):
		return xmlJSON(r.RequestBody)
	case kind == "application/graphql":
		return formJSON(url.Values{"query": {r.RequestBody}})
	case kind == "application/x-www-form-urlencoded" || formLike.MatchString(r.RequestBody):
		form, _ := url.ParseQuery(r.RequestBody) // it keeps the fields that it can read
		return formJSON(form)
	}
	return textJSON(r.RequestBody)
}

// multipartValues gives a file's name for its value, unless a script made it to hold JSON.
func multipartValues(fields []browser.FormField) url.Values {
	form := url.Values{}
	for _, field := range fields {
		if field.File != nil && field.Value == "" {
			form.Add(field.Name, field.File.Name)
		} else {
			form.Add(field.Name, field.Value)
		}
	}
	return form
}

func formJSON(form url.Values) gjson.Result { return toJSON(listsIfRepeated(form)) }

// answerOf reads a response as JSON. One of many lines, as a stream is, becomes a list.
func answerOf(r browser.Request) gjson.Result {
	body := strings.TrimPrefix(r.ResponseBody, ")]}'") // a guard against being run as a script
	kind := mediaType(r.ResponseType)
	if value := parseJSON(body); value.Exists() {
		return unflatten(value)
	}
	switch {
	case kind == "text/x-component":
		return toJSON(flightRows(body))
	case kind == "text/event-stream":
		return streamEvents(body)
	case strings.Contains(kind, "ndjson") || strings.Contains(kind, "jsonl"):
		return jsonLines(body)
	case kind == "text/x-script" || kind == "text/x-turbo":
		first, _, _ := strings.Cut(body, "\n")
		return unflatten(parseJSON(first))
	case r.Type != "Document" && body != "" && (kind == "text/plain" || strings.HasSuffix(kind, "xml")):
		return textJSON(body)
	}
	return gjson.Result{}
}

func jsonLines(body string) gjson.Result {
	values := []json.RawMessage{}
	for line := range strings.Lines(body) {
		if value := parseJSON(line); value.Exists() {
			values = append(values, raw(value))
		}
	}
	return toJSON(values)
}

// streamEvents lists the data of server-sent events. That of an event named as a failure becomes an error.
func streamEvents(body string) gjson.Result {
	events, name := []any{}, ""
	for line := range strings.Lines(body) {
		field, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		value = strings.TrimSpace(value)
		switch data := parseJSON(value); {
		case field == "event" || strings.TrimSpace(line) == "":
			name = value
		case field == "data" && failureWord.MatchString(name):
			events = append(events, map[string]string{"error": cmp.Or(messageOf(data), value, name)})
		case field == "data" && data.Exists():
			events = append(events, raw(data))
		}
	}
	return toJSON(events)
}

// unflatten undoes the encoding of Remix and React Router: a list whose objects name keys and values by their positions in it.
// Any other value is returned as it is.
func unflatten(value gjson.Result) gjson.Result {
	if !value.IsArray() || !value.Get("0._1").Exists() {
		return value
	}
	table := value.Array()
	// A value may be referred to many times, or by itself.
	budget := 4 * len(value.Raw)
	var expand func(position int64, depth int) any
	expand = func(position int64, depth int) any {
		if position < 0 || position >= int64(len(table)) || depth > maxDepth || budget < 0 {
			return nil
		}
		entry := table[position]
		budget -= len(entry.Raw)
		switch {
		case entry.IsObject():
			object := map[string]any{}
			for key, member := range entry.Map() {
				name, _ := expand(gjson.Parse(strings.TrimPrefix(key, "_")).Int(), maxDepth).(string)
				object[name] = expand(member.Int(), depth+1)
			}
			return object
		case entry.IsArray() && entry.Get("0").Type != gjson.String:
			list := []any{}
			for _, item := range entry.Array() {
				list = append(list, expand(item.Int(), depth+1))
			}
			return list
		case entry.Type == gjson.String:
			return entry.Str
		}
		return raw(entry)
	}
	return toJSON(expand(0, 0))
}
