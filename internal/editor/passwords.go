package editor

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
)

// passwords turns what is typed into password fields into secrets. It is safe for concurrent use.
type passwords struct {
	// sets are the test's secrets, and last the session's.
	sets []*secret.Set

	mu    sync.Mutex
	typed []secret.Secret
}

func (p *passwords) session() *secret.Set { return p.sets[len(p.sets)-1] }

// redact replaces only whole secrets, since a step must keep every other value as it is.
func (p *passwords) redact(text string) string { return p.session().Exact().Redact(text) }

func (p *passwords) fill(text string) string {
	filled, _ := p.session().Fill(text, nil)
	return filled
}

var notInName = regexp.MustCompile(`^[^A-Z]+|[^A-Z0-9]+`)

// nameFor returns the secret that has a value, or else an unused name from the field's label.
func (p *passwords) nameFor(label, value string) string {
	if known := p.session().PlaceholderOf(value); known != "" {
		return placeholder.Names(known)[0]
	}
	stem := strings.Trim(notInName.ReplaceAllString(strings.ToUpper(label), "_"), "_")
	if stem == "" {
		stem = "PASSWORD"
	}
	name := stem
	for n := 2; slices.Contains(p.session().Names(), name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

// keep makes a secret of a finished password, unless it is one already.
func (p *passwords) keep(label, value string) {
	if value == "" || p.session().PlaceholderOf(value) != "" {
		return
	}
	typed := secret.Secret{Name: p.nameFor(label, value), Value: value}
	for _, set := range p.sets {
		if set.Add(typed) != nil {
			return // it is too short to be a secret, and the run after saving says that its name is unknown
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.typed = append(p.typed, typed)
}

// usedIn returns the typed passwords that some steps name.
func (p *passwords) usedIn(steps []string) []secret.Secret {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := strings.Join(steps, "\n")
	return slices.DeleteFunc(slices.Clone(p.typed), func(s secret.Secret) bool { return !strings.Contains(all, placeholder.Of(s.Name)) })
}
