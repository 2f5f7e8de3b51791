package actions

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"time"
)

// wire is an action as JSON spells it.
type wire struct {
	Kind      Kind     `json:"type"`
	X         *whole   `json:"x,omitempty"`
	Y         *whole   `json:"y,omitempty"`
	AtPointer bool     `json:"at_pointer,omitempty"`
	Button    Button   `json:"button,omitempty"`
	Keys      []string `json:"keys,omitempty"`
	Path      []Point  `json:"path,omitempty"`
	ScrollX   whole    `json:"scroll_x,omitempty"`
	ScrollY   whole    `json:"scroll_y,omitempty"`
	Text      string   `json:"text,omitempty"`
	URL       string   `json:"url,omitempty"`
	Millis    whole    `json:"ms,omitempty"`
}

// MarshalJSON spells the action as OpenAI's computer tool does, with "url",
// "at_pointer" and "ms" for the fields that it lacks.
func (a Action) MarshalJSON() ([]byte, error) {
	w := wire{
		Kind: a.Kind, AtPointer: a.AtPointer, Button: a.Button, Keys: a.Keys, Path: a.Path,
		ScrollX: whole(a.ScrollX), ScrollY: whole(a.ScrollY), Text: a.Text, URL: a.URL,
		Millis: whole(a.Duration.Milliseconds()),
	}
	if a.At != nil {
		w.X, w.Y = new(whole(a.At.X)), new(whole(a.At.Y))
	}
	return json.Marshal(w)
}

// UnmarshalJSON fails only on a field of the wrong type. An unknown kind or a
// missing field is left for [Action.Validate], so that it can end a batch at
// the right place.
func (a *Action) UnmarshalJSON(data []byte) error {
	var w wire
	if err := json.Unmarshal(data, &w); err != nil {
		return err
	}
	*a = Action{
		Kind: w.Kind, AtPointer: w.AtPointer, Button: w.Button, Keys: w.Keys, Path: w.Path,
		ScrollX: int(w.ScrollX), ScrollY: int(w.ScrollY), Text: w.Text, URL: w.URL,
		Duration: time.Duration(w.Millis) * time.Millisecond,
	}
	if w.X != nil && w.Y != nil {
		a.At = &Point{int(*w.X), int(*w.Y)}
	}
	if a.Button == "middle" {
		a.Button = Wheel
	}
	return nil
}

// UnmarshalJSON reads {"x": 1, "y": 2}, or [1, 2] as some models write it.
func (p *Point) UnmarshalJSON(data []byte) error {
	var x, y *whole
	if bytes.HasPrefix(data, []byte("[")) {
		var pair []*whole
		if err := json.Unmarshal(data, &pair); err != nil {
			return err
		}
		if len(pair) == 2 {
			x, y = pair[0], pair[1]
		}
	} else {
		var named struct{ X, Y *whole }
		if err := json.Unmarshal(data, &named); err != nil {
			return err
		}
		x, y = named.X, named.Y
	}
	if x == nil || y == nil {
		return fmt.Errorf("the point %.60s needs both x and y", data)
	}
	*p = Point{int(*x), int(*y)}
	return nil
}

// whole is a number that callers may have computed with a fraction.
type whole int

func (n *whole) UnmarshalJSON(data []byte) error {
	var f float64
	if err := json.Unmarshal(data, &f); err != nil {
		return err
	}
	*n = whole(max(math.MinInt32, min(math.MaxInt32, math.Round(f))))
	return nil
}
