package fakemodel

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/screenshot"
)

// follow places a request after an earlier turn, or at the start if that is nil.
func (r *Request) follow(before *conversation, firstMessage string) {
	if before == nil {
		before = &conversation{task: firstMessage}
	}
	r.Turn, r.Task = before.turn+1, before.task
	if r.Screen.PNG == nil {
		r.Screen = before.screen
	}
}

func (r *Request) conversation() *conversation {
	return &conversation{turn: r.Turn, task: r.Task, screen: r.Screen, images: r.images}
}

// see decodes a picture. One of a single pixel only stands in for a screenshot.
func (r *Request) see(mediaType, encoded string) (screenshot.Frame, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || http.DetectContentType(data) != mediaType {
		return screenshot.Frame{}, fmt.Errorf("an image is not valid %s", mediaType)
	}
	r.images++
	if mediaType != "image/png" {
		return screenshot.Frame{}, nil
	}
	frame, err := screenshot.FromPNG(data)
	if frame.Width > 1 {
		r.Screen = frame
	}
	return frame, err
}

// chunks cuts text as a stream would, in the middle of words.
func chunks(text string) []string {
	var pieces []string
	for piece := range slices.Chunk([]rune(text), 7) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

// with returns a copy of an object with some fields replaced.
func with(o, fields object) object {
	o = maps.Clone(o)
	maps.Copy(o, fields)
	return o
}

func parse(text string) object {
	o, ok := gjson.Parse(text).Value().(object)
	if !ok || !gjson.Valid(text) {
		return object{}
	}
	return o
}

func unknownField(o gjson.Result, known string) error {
	for name := range o.Map() {
		if !slices.Contains(strings.Fields(known), name) {
			return fmt.Errorf("unknown parameter %q in %.80s", name, o.Raw)
		}
	}
	return nil
}

func (r *Request) bearer() string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// seeURL decodes a picture in a data URL.
func (r *Request) seeURL(url string) (screenshot.Frame, error) {
	mediaType, encoded, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
	return r.see(mediaType, encoded)
}
