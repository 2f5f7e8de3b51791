package pillion

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
)

var variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)

// expand fills in environment variables, except those in keep, and returns the values that it used.
func expand(text string, keep []string) (expanded string, values []string, err error) {
	expanded = variable.ReplaceAllStringFunc(text, func(found string) string {
		match := variable.FindStringSubmatch(found)
		value := os.Getenv(match[1])
		switch {
		case slices.Contains(keep, match[1]):
			return found
		case value != "":
			values = append(values, value)
		case match[2] == "":
			err = fmt.Errorf("the environment variable %s is not set", match[1])
		}
		return cmp.Or(value, strings.TrimPrefix(match[2], ":-"))
	})
	return expanded, values, err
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
	text, _, err := expand(c.URL, secrets)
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
	text, _, err := expand(text, nil)
	if err != nil {
		return "", err
	}
	if p.named != nil && !strings.ContainsAny(text, ".:") {
		return "", fmt.Errorf("%q is neither app, a name under origins, nor an address such as https://example.com", text)
	}
	if origin := session.OriginOf(text); origin != "" {
		return origin, nil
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
