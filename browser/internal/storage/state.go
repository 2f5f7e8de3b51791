package storage

import (
	"encoding/json"
	"fmt"

	"github.com/pillion-dev/pillion/internal/files"
)

// State is a saved sign-in, in Playwright's format with session storage added.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
	// Omitted names the databases that could not be saved, each with the reason.
	Omitted []string `json:"-"`
}

// A Cookie is one of a [State].
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// URL may stand for Domain and Path in a file that a person wrote.
	URL string `json:"url,omitempty"`
	// Expires is in Unix seconds, and -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is "Strict", "Lax" or "None".
	SameSite string `json:"sameSite"`
	// PartitionKey is the top-level site under which a partitioned cookie is sent.
	PartitionKey string `json:"partitionKey,omitempty"`
	// CrossSiteAncestor is whether it was set in a frame of another site than that. Nil means true.
	CrossSiteAncestor *bool `json:"_crHasCrossSiteAncestor,omitempty"`
}

// Origin is what one origin has stored.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// SessionStorage is the front tab's.
	SessionStorage []Item     `json:"sessionStorage,omitempty"`
	IndexedDB      []Database `json:"indexedDB,omitempty"`
	// Files are those of its private file system. They are restored, but never read back.
	Files []File `json:"opfs,omitempty"`
}

// An Item is one entry of local storage or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Database is one of IndexedDB.
type Database struct {
	Name    string        `json:"name"`
	Version int64         `json:"version"`
	Stores  []ObjectStore `json:"stores"`
}

// An ObjectStore is one table of a [Database].
type ObjectStore struct {
	Name          string   `json:"name"`
	AutoIncrement bool     `json:"autoIncrement"`
	KeyPath       *string  `json:"keyPath,omitempty"`
	KeyPathArray  []string `json:"keyPathArray,omitempty"`
	Records       []Record `json:"records"`
	Indexes       []Index  `json:"indexes"`
}

// An Index is one of an [ObjectStore].
type Index struct {
	Name         string   `json:"name"`
	KeyPath      *string  `json:"keyPath,omitempty"`
	KeyPathArray []string `json:"keyPathArray,omitempty"`
	MultiEntry   bool     `json:"multiEntry"`
	Unique       bool     `json:"unique"`
}

// A Record has "key" and "value" as plain JSON or, for what JSON cannot hold, "keyEncoded" and "valueEncoded".
type Record map[string]any

// A File is a file or a folder of an origin's private file system.
type File struct {
	Path string `json:"path"`
	// Type is "file" or "directory".
	Type   string `json:"type"`
	Base64 string `json:"base64,omitempty"`
}

func (o Origin) isEmpty() bool {
	return len(o.LocalStorage)+len(o.SessionStorage)+len(o.IndexedDB)+len(o.Files) == 0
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
