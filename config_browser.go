package pillion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
)

// BrowserConfig is the browser that each session gets.
type BrowserConfig struct {
	// Chrome is the browser's path. By default it is searched for.
	Chrome string `yaml:"chrome"`
	// CDPURL is the debugging address of a running Chrome or a grid, to use in place of starting one.
	CDPURL string `yaml:"cdp_url"`
	// MaxTabMemory is what a page may take before it is stopped. Zero is no limit.
	MaxTabMemory ByteSize `yaml:"max_tab_memory"`
	// MaxChromeMemory is the size, without its tabs, at which Chrome is replaced. Zero is no limit.
	MaxChromeMemory ByteSize `yaml:"max_chrome_memory"`
	// Display is the size of the screen, such as "1280x800".
	Display string `yaml:"display"`
	// Scale is the device pixel ratio that pages see.
	Scale       float64  `yaml:"scale"`
	Locale      string   `yaml:"locale"`
	TimeZone    string   `yaml:"time_zone"`
	ColorScheme string   `yaml:"color_scheme"`
	UserAgent   string   `yaml:"user_agent"`
	Permissions []string `yaml:"permissions"`
	// Headers and HTTPCredentials are sent to one origin each: "app", a name under Origins, or an address.
	Headers map[string]map[string]string `yaml:"headers"`
	// HTTPCredentials are written "user:password".
	HTTPCredentials map[string]string `yaml:"http_credentials"`
	// StorageState is a file with a saved sign-in, in Playwright's format.
	StorageState string `yaml:"storage_state"`
	// SaveStorageState is where a completed run saves its sign-in.
	SaveStorageState string `yaml:"save_storage_state"`
	// CAFiles hold further certificate authorities, as PEM.
	CAFiles          []string `yaml:"ca_files"`
	IgnoreCertErrors bool     `yaml:"ignore_cert_errors"`
	// Hosts map names to addresses, ahead of the hosts file and DNS.
	Hosts map[string]string `yaml:"hosts"`
	// KeepPlainHTTP keeps a plain-http service name from being a secure context.
	KeepPlainHTTP bool `yaml:"keep_plain_http"`
	// AllowHosts, if not empty, are the only hosts besides the app that the browser may reach.
	AllowHosts []string `yaml:"allow_hosts"`
	// Files is the folder whose files may be uploaded.
	Files string `yaml:"files"`
	// AppWait is how long to wait for an app that is not up yet.
	AppWait time.Duration `yaml:"app_wait"`
}

// options says which Chrome to use, and hides the credentials in a grid's address.
func (c *BrowserConfig) options(secrets *secret.Set) (browser.Options, error) {
	address, _, err := expand(strings.TrimSpace(c.CDPURL), nil)
	if err != nil {
		return browser.Options{}, fmt.Errorf("--cdp-url: %w", err)
	}
	for _, credential := range credentialInURL.FindAllStringSubmatch(address, -1) {
		secrets.Hide("CDP_CREDENTIAL", credential[1]+credential[2])
	}
	return browser.Options{Path: c.Chrome, URL: address, MaxTabMemory: int64(c.MaxTabMemory)}, nil
}

var credentialInURL = regexp.MustCompile(`(?i)[?&][\w-]*(?:auth|token|key|secret)[\w-]*=([^&]+)|//[^/:@]*:([^/@]+)@`)

// settings checks the config, and hides the credentials in it.
func (c *BrowserConfig) settings(where places, secrets *secret.Set) (browser.Settings, error) {
	s := browser.Settings{
		Scale: c.Scale, Locale: c.Locale, TimeZone: c.TimeZone, ColorScheme: strings.ToLower(c.ColorScheme), UserAgent: c.UserAgent,
		Permissions: c.Permissions, CAFiles: c.CAFiles, IgnoreCertErrors: c.IgnoreCertErrors,
		AllowHosts: c.AllowHosts, Files: c.Files, AppWait: c.AppWait, Hosts: c.Hosts, KeepPlainHTTP: c.KeepPlainHTTP,
	}
	var displayErr, headersErr, credentialsErr, stateErr error
	s.Display, displayErr = actions.ParseSize(cmp.Or(c.Display, defaultDisplay))
	s.Headers, headersErr = c.headers(where, secrets)
	s.Credentials, credentialsErr = c.credentials(where, secrets)
	if c.StorageState != "" {
		if s.State, stateErr = browser.LoadState(c.StorageState); stateErr != nil {
			stateErr = fmt.Errorf("--storage-state: %w", stateErr)
		}
	}
	return s, cmp.Or(displayErr, headersErr, credentialsErr, stateErr, s.Validate())
}

var credentialHeader = regexp.MustCompile(`(?i)auth|cookie|token|key|secret|bypass`)

func (c *BrowserConfig) headers(where places, secrets *secret.Set) (map[string]map[string]string, error) {
	all := map[string]map[string]string{}
	for place, headers := range c.Headers {
		origin, err := where.origin(place)
		if err != nil {
			return nil, fmt.Errorf("headers: %w", err)
		}
		if all[origin] == nil {
			all[origin] = map[string]string{}
		}
		for name, text := range headers {
			value, hidden, err := expand(text, nil)
			if err != nil {
				return nil, fmt.Errorf("header %.60q: %w", name, err)
			}
			if credentialHeader.MatchString(name) {
				hidden = append(hidden, value, value[strings.LastIndexAny(value, " ")+1:])
			}
			for _, value := range hidden {
				secrets.Hide("HEADER", value)
			}
			all[origin][name] = value
		}
	}
	return all, nil
}

func (c *BrowserConfig) credentials(where places, secrets *secret.Set) (map[string]browser.Credentials, error) {
	all := map[string]browser.Credentials{}
	for place, text := range c.HTTPCredentials {
		origin, originErr := where.origin(place)
		text, _, err := expand(text, nil)
		user, password, found := strings.Cut(text, ":")
		if err == nil && !found {
			err = errors.New("write them as user:password")
		}
		if err := cmp.Or(originErr, err); err != nil {
			return nil, fmt.Errorf("HTTP credentials: %w", err)
		}
		secrets.Hide("HTTP_PASSWORD", password)
		all[origin] = browser.Credentials{Username: user, Password: password}
	}
	return all, nil
}

func saveStorageState(ctx context.Context, s *session.Session, path string) error {
	return s.Inspect(ctx, func(window *browser.Window) error {
		state, err := window.State(ctx)
		if err == nil {
			err = state.Save(path)
		}
		if err != nil {
			return fmt.Errorf("--save-storage-state: %w", err)
		}
		return nil
	})
}
