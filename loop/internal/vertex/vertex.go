// Package vertex finds a project on Google's Vertex AI, and signs in to it.
package vertex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/pillion-dev/pillion/loop/internal/service"
)

const (
	// TokenVar holds an access token, to be used in place of Google's default credentials.
	TokenVar = "GOOGLE_OAUTH_ACCESS_TOKEN"
	scope    = "https://www.googleapis.com/auth/cloud-platform"
	// signInTimeout bounds the exchange of credentials for a token.
	signInTimeout = 30 * time.Second
	howToSignIn   = "run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS"
)

// The project becomes part of a path, and the location part of a host's name.
var (
	projectID  = regexp.MustCompile(`^[a-z0-9][a-z0-9.:-]*$`)
	locationID = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
)

// A Project is a place on Vertex AI, with the means to sign in there.
type Project struct {
	ID, Location string
	Endpoint     service.Endpoint
	tokens       func() (oauth2.TokenSource, error)
}

// Open checks the settings, and looks for no credentials yet. Without a token or
// a URL it takes [TokenVar] or the default credentials, and urlVar or Google's own address.
func Open(id, location, token, url, urlVar string) (*Project, error) {
	p := &Project{
		ID:       strings.TrimSpace(cmp.Or(id, os.Getenv("GOOGLE_CLOUD_PROJECT"))),
		Location: strings.TrimSpace(cmp.Or(location, os.Getenv("GOOGLE_CLOUD_LOCATION"), "global")),
		tokens:   sync.OnceValues(defaultTokens),
	}
	switch {
	case !projectID.MatchString(p.ID):
		return nil, errors.New("there is no valid project for Vertex AI: set GOOGLE_CLOUD_PROJECT to its ID")
	case !locationID.MatchString(p.Location):
		return nil, fmt.Errorf("%q is no location of Vertex AI: set GOOGLE_CLOUD_LOCATION to one such as global or us-east5", p.Location)
	}
	p.Endpoint = service.Endpoint{
		Vendor: "Vertex AI", KeyVar: TokenVar, URLVar: urlVar, KeyOptional: true,
		Key: cmp.Or(token, os.Getenv(TokenVar)), URL: cmp.Or(url, os.Getenv(urlVar), address(p.Location)),
	}
	if err := p.Endpoint.Check(); err != nil {
		return nil, err
	}
	if p.Endpoint.Key == "" {
		p.Endpoint.KeyVar = "GOOGLE_APPLICATION_CREDENTIALS"
	}
	return p, nil
}

func address(location string) string {
	switch location {
	case "global":
		return "https://aiplatform.googleapis.com/"
	case "us", "eu":
		return "https://aiplatform." + location + ".rep.googleapis.com/"
	default:
		return "https://" + location + "-aiplatform.googleapis.com/"
	}
}

func defaultTokens() (oauth2.TokenSource, error) {
	// The source keeps its context for every later token, so it cannot be a request's.
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: signInTimeout})
	return google.DefaultTokenSource(ctx, scope)
}

// Authorize is middleware that adds a fresh token to a request.
func (p *Project) Authorize(request *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	return send(request)
}

func (p *Project) token() (string, error) {
	if p.Endpoint.Key != "" {
		return p.Endpoint.Key, nil
	}
	source, err := p.tokens()
	if err != nil {
		return "", service.SetupError{Err: fmt.Errorf("%w; %s", err, howToSignIn)}
	}
	token, err := source.Token()
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.Response.StatusCode < http.StatusInternalServerError {
		return "", service.SetupError{Err: fmt.Errorf("the credentials were refused (%s); %s", refusal.Response.Status, howToSignIn)}
	}
	if err != nil {
		return "", err
	}
	return token.AccessToken, nil
}
