package storage

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pillion-dev/pillion/internal/files"
)

const (
	maxOrigins   = 200
	maxMegabytes = 32
)

// State is a saved sign-in: cookies and local storage, in Playwright's format.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// A Cookie is one of a [State].
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, and -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is "Strict", "Lax" or "None".
	SameSite string `json:"sameSite"`
}

// Origin is one origin's local storage.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
}

// A Item is one entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Load reads a file that [State.Save] or Playwright wrote.
func Load(path string) (*State, error) {
	data, err := files.ReadText(path, maxMegabytes)
	if err != nil {
		return nil, fmt.Errorf("reading the saved sign-in: %w", err)
	}
	var state State
	if err = json.Unmarshal(data, &state); err == nil && state.Cookies == nil && state.Origins == nil {
		err = errors.New("it has neither")
	}
	if err != nil {
		return nil, fmt.Errorf(`%s is not a storage state, a JSON object with "cookies" and "origins": %w`, path, err)
	}
	if len(state.Origins) > maxOrigins {
		return nil, fmt.Errorf("%s holds %d origins: the limit is %d", path, len(state.Origins), maxOrigins)
	}
	return &state, nil
}

// Save writes the state to a file that only its owner can read, replacing any old one whole.
func (s *State) Save(path string) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err == nil {
		err = files.Save(path, append(data, '\n'), 0o600)
	}
	if err != nil {
		return fmt.Errorf("saving the sign-in: %w", err)
	}
	return nil
}
