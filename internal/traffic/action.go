package traffic

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// actionHeader holds the id of a Next.js server action. Each build gives its actions new ones.
const actionHeader = "Next-Action"

// argumentPrefix is what React puts before the fields of a form that is an action's argument.
var argumentPrefix = regexp.MustCompile(`^_?\d+_`)

func openServerAction(c Call) []Call {
	if c.RequestHeaders.Get(actionHeader) == "" {
		return nil
	}
	c.Protocol = ServerAction
	c.class(Unclear, "it is a server action, and those read and write alike")
	// The header is "[[],0,0]" if nothing is to be loaded anew, and ends in 1 for a cookie alone.
	if revalidated := c.ResponseHeaders.Get("X-Action-Revalidated"); revalidated != "" && revalidated != "0" && !strings.HasPrefix(revalidated, "[[],0,") {
		c.class(Write, "it is a server action after which the page's data is loaded anew")
	}
	if c.Form != nil {
		c.Body = formJSON(actionFields(multipartValues(c.Form)))
	}
	// The first row names the one that holds the action's result. The others are the page, drawn anew.
	rows := c.Answer
	result := rows.Get(cmp.Or(strings.TrimPrefix(rows.Get("0.a").Str, "$@"), "1"))
	c.Complaint = complaintIn(result)
	if strings.HasPrefix(result.Get("error.digest").Str, "NEXT_REDIRECT") {
		c.Complaint = ""
	}
	if !result.Exists() && c.ResponseGap != "" && c.ResponseHeaders.Get("X-Action-Redirect") == "" {
		c.Answer = gjson.Result{}
	}
	return []Call{c}
}

// actionFields gives a form's fields the names that they have in the page, and leaves out React's own.
func actionFields(form url.Values) url.Values {
	fields := url.Values{}
	for name, values := range form {
		name = argumentPrefix.ReplaceAllString(name, "")
		if !strings.HasPrefix(name, "$ACTION") {
			fields[name] = append(fields[name], values...)
		}
	}
	return fields
}

// flightRow begins a row of React's wire format: its id, and a tag or the length of a text.
var flightRow = regexp.MustCompile(`^([0-9a-f]*):(?:T([0-9a-f]+),|([A-Z]*))`)

// flightRows returns the rows of React's wire format that hold data, by their ids. An error becomes {"error": …}.
func flightRows(body string) map[string]any {
	rows := map[string]any{}
	for body != "" {
		head := flightRow.FindStringSubmatch(body)
		if head == nil {
			_, body, _ = strings.Cut(body, "\n")
			continue
		}
		id, length, tag := head[1], head[2], head[3]
		body = body[len(head[0]):]
		if size, err := strconv.ParseUint(length, 16, 31); err == nil { // a text ends with no line break
			end := min(int(size), len(body))
			rows[id], body = body[:end], body[end:]
			continue
		}
		var line string
		line, body, _ = strings.Cut(body, "\n")
		switch value := parseJSON(line); {
		case tag == "E":
			rows[id] = map[string]json.RawMessage{"error": raw(jsonOrText(line))}
		case tag == "" && value.Exists():
			rows[id] = raw(value)
		}
	}
	return rows
}
