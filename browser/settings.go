package browser

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // time zones are checked the same in an image that has none

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/http/httpproxy"
	"golang.org/x/text/language"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/emulation"
	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/origin"
)

// maxCAMegabytes is far above a bundle of all the public authorities.
const maxCAMegabytes = 32

var defaultDisplay = actions.Size{Width: 1280, Height: 800}

var permissions = []string{
	"accelerometer", "background-sync", "camera", "clipboard-read", "clipboard-write", "geolocation", "gyroscope", "idle-detection", "local-fonts",
	"magnetometer", "microphone", "midi", "notifications", "payment-handler", "persistent-storage", "screen-wake-lock", "storage-access", "window-management",
}

// Settings describe a window. The zero value is a 1280x800 window that can
// neither upload nor download.
type Settings struct {
	// Display is the size of the page and of every screenshot.
	Display actions.Size
	// Scale is the page's devicePixelRatio, from 0.5 to 4. It does not change the screenshot's size.
	Scale float64
	// Locale is a tag such as "de-DE", TimeZone a name such as "Europe/Berlin", and ColorScheme "light" or "dark".
	Locale, TimeZone, ColorScheme string
	UserAgent                     string
	// Device is "phone" or "tablet": a touch screen with Android's user agent. See [Settings.UseDevice].
	Device string
	// Geolocation is what the Geolocation API gives. It is granted along with it.
	Geolocation *Geolocation
	// ClockAhead, if set, is how far the pages' date is ahead of the real one.
	ClockAhead *time.Duration
	// Permissions are granted to every origin, by their names in the Permissions API. The clipboard always is.
	Permissions []string
	// State is a saved sign-in to start from.
	State *StorageState

	// Headers are added to the requests to an origin, and to no other.
	Headers map[string]map[string]string
	// Credentials answer an origin's HTTP sign-in.
	Credentials map[string]Credentials
	// CAFiles hold PEM certificates to trust beside the system's.
	CAFiles          []string
	IgnoreCertErrors bool
	// Hosts maps names to addresses, ahead of the hosts file and DNS.
	Hosts map[string]string
	// KeepPlainHTTP leaves a plain-http service name as it is. By default such a
	// page is shown to Chrome as https, which makes it a secure context.
	KeepPlainHTTP bool
	// AllowHosts, unless empty, are the only hosts that can be reached: "example.com", "*.example.com" or "example.com:8080".
	AllowHosts []string
	// AppHosts are the app's own, each as host:port. See [Window.DoForModel].
	AppHosts []string
	// DenyAddrs are listeners on this machine, as host:port. Their ports cannot be reached on any of its addresses.
	DenyAddrs []string
	// AppWait is how long the first page is retried while its server is not up.
	AppWait time.Duration

	// Files is the folder that the file chooser offers, and Downloads the one in which downloads are saved.
	Files, Downloads string
	// FileName, if set, changes the name that a page suggests for a download. It must not block.
	FileName func(suggested string) string
	// Secrets returns the values to mask wherever a page shows them.
	Secrets func() []string
	// Observe is given each event of the page log once it is complete, on one goroutine. It must not call the window.
	Observe func(Event)
}

// A Geolocation is a place on Earth, in degrees. Its Accuracy is in metres.
type Geolocation = emulation.Geolocation

// UseDevice sets Device, with its display and scale in the place of any others.
func (s *Settings) UseDevice(name string) {
	s.Device = strings.ToLower(name)
	s.Display, s.Scale = emulation.Devices[s.Device].Display, emulation.Devices[s.Device].Scale
}

// Credentials are a user name and password for HTTP authentication.
type Credentials = overlay.Credentials

// Validate reports a setting that [Browser.Open] would refuse, as far as can be told without Chrome.
func (s Settings) Validate() error {
	_, err := s.prepare()
	return err
}

// prepare checks the settings, puts them in their normal form, and returns their network part.
func (s *Settings) prepare() (gate.Config, error) {
	s.Display, s.Scale = cmp.Or(s.Display, defaultDisplay), cmp.Or(s.Scale, 1)
	config := gate.Config{
		AllowHosts: s.AllowHosts, AppHosts: s.AppHosts, DenyAddrs: s.DenyAddrs, Hosts: s.Hosts, Proxy: *httpproxy.FromEnvironment(),
		IgnoreCertErrors: s.IgnoreCertErrors, KeepPlainHTTP: s.KeepPlainHTTP,
	}
	if err := s.State.Validate(); err != nil {
		return config, fmt.Errorf("the storage state cannot be used: %w", err)
	}
	var headers, credentials, roots error
	config.Headers, headers = byOrigin(s.Headers)
	s.Credentials, credentials = byOrigin(s.Credentials)
	config.Roots, roots = loadRoots(s.CAFiles)
	return config, cmp.Or(s.Display.Validate(), s.checkEmulation(), s.checkHeaders(), s.resolveFolders(), config.Validate(), headers, credentials, roots)
}

func (s *Settings) checkEmulation() error {
	if !(s.Scale >= 0.5 && s.Scale <= 4) {
		return fmt.Errorf("device scale %v is out of range: use 0.5 to 4", s.Scale)
	}
	if s.ColorScheme = strings.ToLower(s.ColorScheme); !slices.Contains([]string{"", "light", "dark"}, s.ColorScheme) {
		return fmt.Errorf("unknown colour scheme %q: use light or dark", s.ColorScheme)
	}
	if _, err := time.LoadLocation(s.TimeZone); err != nil || s.TimeZone == "Local" {
		return fmt.Errorf("unknown time zone %q: use a name such as Europe/Berlin", s.TimeZone)
	}
	if _, known := emulation.Devices[s.Device]; !known && s.Device != "" {
		return fmt.Errorf("unknown device %.60q: use phone or tablet, or give a display", s.Device)
	}
	if p := s.Geolocation; p != nil {
		if math.Abs(p.Latitude) > 90 || math.Abs(p.Longitude) > 180 || p.Accuracy < 0 {
			return errors.New("that is no place: use a latitude from -90 to 90, a longitude from -180 to 180, and an accuracy in metres")
		}
		s.Permissions = append(slices.Clip(s.Permissions), "geolocation")
	}
	for _, name := range s.Permissions {
		if !slices.Contains(permissions, name) {
			return fmt.Errorf("unknown permission %q: use one of %s", name, strings.Join(permissions, ", "))
		}
	}
	if s.Locale != "" {
		tag, err := language.Parse(s.Locale)
		if err != nil {
			return fmt.Errorf("unknown locale %q: use a tag such as en-GB", s.Locale)
		}
		s.Locale = tag.String()
	}
	return nil
}

func (s *Settings) checkHeaders() error {
	for address, headers := range s.Headers {
		for name, value := range headers {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return fmt.Errorf("the header %q for %s cannot be sent: its name must be one word, and its value one line", name, address)
			}
		}
	}
	return nil
}

// resolveFolders makes the folders absolute, since Chrome opens files by path.
func (s *Settings) resolveFolders() (err error) {
	if s.Files != "" {
		if info, err := os.Stat(s.Files); err != nil || !info.IsDir() {
			return fmt.Errorf("%q is not a folder: give --files the folder that holds the files to upload", s.Files)
		}
	}
	for _, folder := range []*string{&s.Files, &s.Downloads} {
		if *folder != "" && err == nil {
			*folder, err = filepath.Abs(*folder)
		}
	}
	return err
}

func byOrigin[V any](given map[string]V) (map[string]V, error) {
	normal := make(map[string]V, len(given))
	for address, value := range given {
		u, err := actions.ParseURL(address)
		if err != nil {
			return nil, fmt.Errorf("headers and credentials go by origin: %w", err)
		}
		normal[origin.OfURL(u)] = value
	}
	return normal, nil
}

func loadRoots(paths []string) (*x509.CertPool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, file := range paths {
		data, err := files.ReadText(file, maxCAMegabytes)
		if err != nil {
			return nil, fmt.Errorf("reading a CA file: %w", err)
		}
		if !roots.AppendCertsFromPEM(data) {
			return nil, fmt.Errorf("the CA file %s holds no PEM certificate: convert a DER one with openssl x509 -inform der", file)
		}
	}
	return roots, nil
}

// emulated returns the settings that pages are shown.
func (s *Settings) emulated(b *Browser) emulation.Settings {
	return emulation.Settings{
		Display: s.Display, Scale: s.Scale, Locale: s.Locale, TimeZone: s.TimeZone, ColorScheme: s.ColorScheme,
		Device: s.Device, Geolocation: s.Geolocation, ClockAhead: s.ClockAhead,
		UserAgent: s.UserAgent, OwnUserAgent: b.version.UserAgent, IgnoreCertErrors: s.IgnoreCertErrors && b.remote(),
	}
}
