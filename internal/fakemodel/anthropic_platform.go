package fakemodel

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// A platform is a cloud that serves Claude.
type platform int

const (
	direct platform = iota
	bedrock
	onVertex
)

// admit checks what differs between the platforms: the credentials, and the place of the model and the version.
func (p platform) admit(r *Request) error {
	key, workspace := cmp.Or(r.Header.Get("X-Api-Key"), r.bearer()), r.Header.Get("Anthropic-Workspace-Id")
	switch {
	case p == onVertex && r.Header.Get("X-Api-Key") != "", p != direct && workspace != "":
		return errors.New("what belongs to Anthropic's own API was sent to another platform")
	case key != Key && (key != SpanningKey || p != direct):
		return rejection{http.StatusUnauthorized, "authentication_error", "invalid x-api-key"}
	case key == SpanningKey && workspace == "":
		const message = "anthropic-workspace-id is required when authenticating with an identity-linked API key"
		return rejection{http.StatusBadRequest, "invalid_request_error", message}
	case workspace != "" && workspace != Workspace:
		return rejection{http.StatusBadRequest, "invalid_request_error", "anthropic-workspace-id does not match the key"}
	case p == bedrock && !strings.Contains(r.Model, "anthropic.claude"):
		return rejection{http.StatusNotFound, "not_found_error", "The model " + r.Model + " does not exist"}
	case p != onVertex:
		return unknownField(r.Body, anthropicFields)
	case r.Body.Get("model").Exists() || r.Body.Get("anthropic_version").Str == "":
		return errors.New("the body must have an anthropic_version, and no model")
	case r.method != map[bool]string{false: "rawPredict", true: "streamRawPredict"}[r.Body.Get("stream").Bool()]:
		return fmt.Errorf("the method %q does not go with the body", r.method)
	}
	return unknownField(r.Body, anthropicFields+" anthropic_version")
}

func (p platform) checkImages(count, longestSide, heaviest int) error {
	switch {
	case count > 100:
		return errors.New("too much media: a request may hold 100 images")
	case count > 20 && longestSide > 2000:
		return errors.New("an image exceeds the size allowed in many-image requests: 2000 pixels")
	case heaviest > 10_000_000, p != direct && heaviest > 5_000_000:
		return fmt.Errorf("an image of %d bytes in base64 is too large", heaviest)
	}
	return nil
}
