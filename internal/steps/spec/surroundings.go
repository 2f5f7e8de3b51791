package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Emulation is what a browser shows its pages of the device and the place. The HTTP API takes the same keys.
type Emulation struct {
	Device      string   `yaml:"device" json:"device,omitempty" enum:"phone,tablet" doc:"A touch screen: its display, scale and user agent." jsonschema:"phone or tablet."`
	Locale      string   `yaml:"locale" json:"locale,omitempty" doc:"The browser's language, such as de-DE." jsonschema:"Such as de-DE."`
	TimeZone    string   `yaml:"time_zone" json:"time_zone,omitempty" doc:"Such as Europe/Berlin." jsonschema:"Such as Europe/Berlin."`
	ColorScheme string   `yaml:"color_scheme" json:"color_scheme,omitempty" enum:"light,dark" doc:"The scheme that the user prefers." jsonschema:"light or dark."`
	Permissions []string `yaml:"permissions" json:"permissions,omitempty" doc:"What pages may use without asking, such as notifications."`
	Geolocation *Place   `yaml:"geolocation" json:"geolocation,omitempty" doc:"Where the user is. Pages may ask for it."`
}

// A Place is a point on Earth.
type Place struct {
	Latitude  *float64 `yaml:"latitude" json:"latitude" doc:"In degrees north."`
	Longitude *float64 `yaml:"longitude" json:"longitude" doc:"In degrees east."`
	Accuracy  float64  `yaml:"accuracy" json:"accuracy,omitempty" doc:"In metres."`
}

// Apply puts what is given in the place of a window's settings. Permissions add up.
func (e Emulation) Apply(s *browser.Settings) {
	if e.Device != "" {
		s.UseDevice(e.Device)
	}
	s.Locale, s.TimeZone, s.ColorScheme = cmp.Or(e.Locale, s.Locale), cmp.Or(e.TimeZone, s.TimeZone), cmp.Or(e.ColorScheme, s.ColorScheme)
	s.Permissions = slices.Concat(s.Permissions, e.Permissions)
	if p := e.Geolocation; p != nil && p.Latitude != nil && p.Longitude != nil {
		s.Geolocation = &browser.Geolocation{Latitude: *p.Latitude, Longitude: *p.Longitude, Accuracy: p.Accuracy}
	}
}

// Check reports what a browser would refuse.
func (e Emulation) Check() error {
	if p := e.Geolocation; p != nil && (p.Latitude == nil || p.Longitude == nil) {
		return errors.New("geolocation needs both, such as {latitude: 52.52, longitude: 13.40}")
	}
	var s browser.Settings
	e.Apply(&s)
	return s.Validate()
}

func (e Emulation) with(other Emulation) Emulation {
	return Emulation{
		Device: cmp.Or(other.Device, e.Device), Locale: cmp.Or(other.Locale, e.Locale),
		TimeZone: cmp.Or(other.TimeZone, e.TimeZone), ColorScheme: cmp.Or(other.ColorScheme, e.ColorScheme),
		Permissions: slices.Concat(e.Permissions, other.Permissions), Geolocation: cmp.Or(other.Geolocation, e.Geolocation),
	}
}

// surroundings are the keys that say in what kind of browser a test starts.
type surroundings struct {
	Display      *yamlfile.Node `yaml:"display" as:"text" doc:"The screen's size, such as 390x844."`
	Emulation    `yaml:",inline"`
	Cookies      *yamlfile.Node `yaml:"cookies" as:"values" doc:"Cookies that the app finds from the start."`
	LocalStorage *yamlfile.Node `yaml:"local_storage" as:"map" doc:"What the app finds in local storage. A list or a map is stored as JSON."`
	Clock        *yamlfile.Node `yaml:"clock" as:"text" doc:"When the page's time starts, such as 2027-01-31T09:00. It runs from there."`
}

// A Stored is a cookie or an entry of local storage. Its value is a template.
type Stored struct {
	Name  string
	Value *yamlfile.Node
}

// Text returns the value with its names filled in: a scalar as it is, and anything else as JSON.
func (s Stored) Text(expand func(string) (string, error)) (string, error) {
	value, err := mapTexts(s.Value, expand)
	if err != nil || value.Kind == yamlfile.Scalar {
		return cmp.Or(value, s.Value).Text, err
	}
	return SpellJSON(value), nil
}

// SpellJSON writes a value of a test file as JSON.
func SpellJSON(n *yamlfile.Node) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(n.Value()) // a node's values always encode
	return strings.TrimSpace(text.String())
}

// surround adds a suite's or a test's surroundings to those that came before. The file is the node that they were read from.
func (r *reader) surround(s surroundings, file *yamlfile.Node) {
	t := r.test
	for _, pair := range file.Pairs { // one at a time, so that a fault has its line
		var one Emulation
		if (&yamlfile.Node{Kind: yamlfile.Map, Pairs: []yamlfile.Pair{pair}}).Decode(&one) != nil {
			continue
		}
		if err := one.Check(); err != nil {
			r.fail(pair.Value.Errorf("%v", err))
		}
	}
	t.Emulation = t.Emulation.with(s.Emulation)
	if s.Device != "" {
		t.Display = actions.Size{}
	}
	if s.Display != nil {
		var err error
		if t.Display, err = actions.ParseSize(s.Display.Text); err != nil {
			r.fail(s.Display.Errorf("%v", err))
		}
	}
	for _, pair := range r.pairs(s.Cookies) {
		value := r.template(pair.Value)
		if (&http.Cookie{Name: pair.Key.Text}).Valid() != nil || strings.ContainsAny(value, ";\r\n") {
			r.fail(pair.Key.Errorf("%.60q cannot be a cookie: its name must be one word, and its value one line without a semicolon", pair.Key.Text))
		}
		t.Cookies = append(t.Cookies, Stored{pair.Key.Text, pair.Value})
	}
	for _, pair := range r.pairs(s.LocalStorage) {
		_, err := mapTexts(pair.Value, r.checkNames)
		r.fail(err)
		t.LocalStorage = append(t.LocalStorage, Stored{pair.Key.Text, pair.Value})
	}
	if s.Clock != nil {
		t.Clock = r.startingClock(s.Clock)
	}
}

// startingClock can use no vars, since their dates count from it.
func (r *reader) startingClock(n *yamlfile.Node) string {
	r.fail(n.Want(yamlfile.Scalar))
	for _, name := range placeholder.Names(n.Text) {
		if vars.Check[bool](name, nil, nil) != nil {
			r.fail(n.Errorf("the clock is set before ${%.60s} has a value: use a time, a date such as ${today+3d}, or ${env:NAME}", name))
		}
	}
	if err := (Clock{To: n.Text}).check(); err != nil {
		r.fail(n.Errorf("%v", err))
	}
	return n.Text
}
