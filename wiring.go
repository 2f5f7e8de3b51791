package pillion

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

func (p *Pillion) sessionConfig() (sc session.Config, err error) {
	c := &p.config
	sc = session.Config{
		Store: trace.NewStore(c.Out), MaxChromeMemory: int64(c.MaxChromeMemory), Secrets: p.secrets, Agent: p.getAgent,
		Approvals: session.Approvals(c.Approvals), Approver: c.Approver, Notice: c.Notice, Logger: p.log,
	}
	if sc.URL, err = c.startURL(); err != nil {
		return sc, err
	}
	p.secrets.HideURLPassword(sc.URL)
	if sc.Chrome, err = c.options(p.secrets); err != nil {
		return sc, err
	}
	where, err := c.places(sc.URL)
	if err != nil {
		return sc, err
	}
	if err := c.addSecrets(p.secrets, where); err != nil {
		return sc, err
	}
	sc.Origins = where.named
	sc.Settings, err = c.settings(where, p.secrets)
	return sc, cmp.Or(err, sc.Approvals.Validate(), sc.Chrome.Validate(sc.Settings))
}

// startURL returns the checked URL, in which secrets still stand by name.
func (c *Config) startURL() (string, error) {
	if c.URL == "" {
		return "", nil
	}
	var secrets []string
	for _, s := range c.Secrets {
		secrets = append(secrets, s.Name)
	}
	text, _, err := placeholder.ExpandEnv(c.URL, secrets)
	if err != nil {
		return "", fmt.Errorf("--url: %w", err)
	}
	u, err := actions.ParseURL(text)
	if err != nil {
		return "", fmt.Errorf("--url: %w", err)
	}
	return u.String(), nil
}

// places resolves what the config calls an origin: "app", a name under origins, or an address.
type places struct {
	app   string
	named map[string]string
}

func (c *Config) places(start string) (places, error) {
	p := places{app: start, named: map[string]string{}}
	for name, address := range c.Origins {
		origin, err := places{}.origin(address)
		if err != nil {
			return p, fmt.Errorf("origins: %s: %w", name, err)
		}
		p.named[name] = origin
	}
	return p, nil
}

func (p places) origin(text string) (string, error) {
	if origin, named := p.named[text]; named {
		return origin, nil
	}
	if text == "app" && p.named != nil {
		if text = p.app; text == "" {
			return "", errors.New(`"app" stands for the origin of --url, which is not set`)
		}
	}
	text, _, err := placeholder.ExpandEnv(text, nil)
	if err != nil {
		return "", err
	}
	if p.named != nil && !strings.ContainsAny(text, ".:") {
		return "", fmt.Errorf("%q is neither app, a name under origins, nor an address such as https://example.com", text)
	}
	if found := origin.Of(text); found != "" {
		return found, nil
	}
	return "", fmt.Errorf("%.100q is not an http or https address", text)
}

func (c *Config) addSecrets(set *secret.Set, where places) error {
	for _, s := range c.Secrets {
		filled := secret.Secret{Name: s.Name, Value: cmp.Or(s.Value, os.Getenv(s.Name))}
		for _, text := range s.Origins {
			origin, err := where.origin(text)
			if err != nil {
				return fmt.Errorf("secrets: %s: %w", s.Name, err)
			}
			filled.Origins = append(filled.Origins, origin)
		}
		if err := set.Add(filled); err != nil {
			return err
		}
	}
	return nil
}

// options says which Chrome to use, and hides the credentials in a grid's address.
func (c *BrowserConfig) options(secrets *secret.Set) (browser.Options, error) {
	address, _, err := placeholder.ExpandEnv(strings.TrimSpace(c.CDPURL), nil)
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
			value, hidden, err := placeholder.ExpandEnv(text, nil)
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
		text, _, err := placeholder.ExpandEnv(text, nil)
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
