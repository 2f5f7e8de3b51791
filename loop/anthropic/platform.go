package anthropic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/pillion-dev/pillion/loop/internal/service"
	"github.com/pillion-dev/pillion/loop/internal/vertex"
)

// A Platform is a cloud that serves Claude. The zero value is Anthropic's own API.
//
// The SDK's own packages for these are not used: they bring in the AWS SDK and
// Google's API client, and panic on missing credentials.
type Platform string

// The platforms.
const (
	// Bedrock takes the API key in AWS_BEARER_TOKEN_BEDROCK, and AWS_REGION.
	Bedrock Platform = "bedrock"
	// Vertex takes Google's default credentials, GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION.
	Vertex Platform = "vertex"
)

// connect returns where the service is, and the SDK's options for getting there.
func (o Options) connect() (service.Endpoint, []option.RequestOption, error) {
	switch o.Platform {
	case "":
		return o.direct()
	case Bedrock:
		return o.bedrock()
	case Vertex:
		return o.vertex()
	}
	return service.Endpoint{}, nil, fmt.Errorf("the platform %q is unknown: use %s or %s", o.Platform, Bedrock, Vertex)
}

const workspaceVar = "ANTHROPIC_WORKSPACE_ID"

func (o Options) direct() (service.Endpoint, []option.RequestOption, error) {
	e := service.Endpoint{Vendor: "Anthropic", KeyVar: "ANTHROPIC_API_KEY", URLVar: "ANTHROPIC_BASE_URL"}
	e.URL = cmp.Or(o.BaseURL, os.Getenv(e.URLVar), "https://api.anthropic.com/")
	e.Key = cmp.Or(o.APIKey, os.Getenv(e.KeyVar))
	credential := option.WithAPIKey
	if token := os.Getenv("ANTHROPIC_AUTH_TOKEN"); e.Key == "" && token != "" {
		e.Key, e.KeyVar, credential = token, "ANTHROPIC_AUTH_TOKEN", option.WithAuthToken
	}
	if err := e.Check(); err != nil {
		return e, nil, err
	}
	// The defaults hold ANTHROPIC_CUSTOM_HEADERS and Anthropic's credentials, which no other platform may be sent.
	setup := append(anthropic.DefaultClientOptions(), credential(e.Key))
	if workspace := strings.TrimSpace(cmp.Or(o.WorkspaceID, os.Getenv(workspaceVar))); workspace != "" {
		setup = append(setup, option.WithHeader("anthropic-workspace-id", workspace))
	}
	return e, setup, nil
}

var awsRegion = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

func (o Options) bedrock() (service.Endpoint, []option.RequestOption, error) {
	e := service.Endpoint{Vendor: "Bedrock", KeyVar: "AWS_BEARER_TOKEN_BEDROCK", URLVar: "ANTHROPIC_BEDROCK_MANTLE_BASE_URL"}
	e.Key, e.URL = cmp.Or(o.APIKey, os.Getenv(e.KeyVar)), cmp.Or(o.BaseURL, os.Getenv(e.URLVar))
	if e.URL == "" {
		region := strings.TrimSpace(cmp.Or(o.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")))
		if !awsRegion.MatchString(region) {
			return e, nil, errors.New("there is no valid region for Bedrock: set AWS_REGION to one such as us-east-1")
		}
		e.URL = "https://bedrock-mantle." + region + ".api.aws/anthropic"
	}
	err := e.Check()
	return e, []option.RequestOption{option.WithAPIKey(e.Key)}, err
}

func (o Options) vertex() (service.Endpoint, []option.RequestOption, error) {
	id := cmp.Or(o.Project, os.Getenv("ANTHROPIC_VERTEX_PROJECT_ID"))
	project, err := vertex.Open(id, cmp.Or(o.Region, os.Getenv("CLOUD_ML_REGION")), o.APIKey, o.BaseURL, "ANTHROPIC_VERTEX_BASE_URL")
	if err != nil {
		return service.Endpoint{}, nil, err
	}
	// Other tools want the variable to end in the API's version, which the SDK adds itself.
	project.Endpoint.URL = strings.TrimSuffix(strings.TrimRight(project.Endpoint.URL, "/"), "/v1")
	model := fmt.Sprintf("projects/%s/locations/%s/publishers/anthropic/models/%s", project.ID, project.Location, o.Model)
	return project.Endpoint, []option.RequestOption{option.WithMiddleware(asPrediction(model), project.Authorize)}, nil
}

// asPrediction rewrites a request as Vertex takes it: the model moves to the path, and the API's version to the body.
func asPrediction(model string) option.Middleware {
	return func(request *http.Request, send option.MiddlewareNext) (*http.Response, error) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		method := ":rawPredict"
		if gjson.GetBytes(body, "stream").Bool() {
			method = ":streamRawPredict"
		}
		// sjson fails only on a bad path, and these are fixed.
		body, _ = sjson.DeleteBytes(body, "model")
		body, _ = sjson.SetBytes(body, "anthropic_version", request.Header.Get("Anthropic-Version"))
		request.Header.Del("Anthropic-Version")
		request.URL.Path, request.URL.RawPath = strings.TrimSuffix(request.URL.Path, "messages")+model+method, ""
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		return send(request)
	}
}
