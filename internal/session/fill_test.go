package session

import (
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/secret"
)

func TestWhereASecretMayGo(t *testing.T) {
	card, password := secret.Secret{Name: "CARD", Origins: []string{"https://pay.example"}}, secret.Secret{Name: "PASSWORD"}
	for _, c := range []struct {
		app, to string
		secrets []secret.Secret
		refusal string
	}{
		{"http://app", "http://app:8080", []secret.Secret{card, password}, ""},
		{"http://app", "https://pay.example", []secret.Secret{card}, ""},
		{"http://app", "https://pay.example", []secret.Secret{card, password}, "${PASSWORD} was not filled in"},
		{"http://app", "null", []secret.Secret{card}, "neither the app"},
		{"", "https://pay.example", []secret.Secret{card}, ""},
		{"", "http://app", []secret.Secret{password}, "--url http://app"},
		{"", "", []secret.Secret{card}, "needs a configured origin"},
	} {
		err := checkDestination(origin.App{Start: c.app}, c.secrets, c.to)
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("from %q to %q: %v", c.app, c.to, err)
		}
	}
}
