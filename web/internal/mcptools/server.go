// Package mcptools offers the browser, the step language and a project's tests to coding agents over MCP.
// Its answers are text, and as short as they can be: an agent pays for every byte again on every later turn.
package mcptools

import (
	"context"
	_ "embed" // for the texts that agents read
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
)

var (
	//go:embed instructions.md
	instructions string
	//go:embed steps.md
	stepsDescription string
)

// Config is what the tools work with.
type Config struct {
	// Sessions is nil when there are only stored traces.
	Sessions *session.Manager
	// Open starts a session, and Live finds one that has not ended.
	Open  func(ctx context.Context, url string) (*session.Session, error)
	Live  func(id string) (*session.Session, error)
	Steps *steps.Remote
	// Schemas are those of the types that cannot be read from their Go form.
	Schemas    map[reflect.Type]*jsonschema.Schema
	Version    string
	MaxRequest int // bytes
}

// tools are those of one MCP server.
type tools struct {
	config Config
	visits visits
	// project is nil over HTTP, where a client may not touch this machine's files or read its environment.
	project Project
}

// Serve serves one local client on a pair of streams until it leaves or ctx ends.
func Serve(ctx context.Context, config Config, project Project, in io.Reader, out io.Writer) error {
	t := &tools{config: config, project: project, visits: visits{alone: true}}
	return t.server().Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: keptOpen{out}, MaxLineLength: config.MaxRequest})
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

func (t *tools) server() *mcp.Server {
	options := &mcp.ServerOptions{Instructions: strings.TrimSpace(instructions)}
	if manager := t.config.Sessions; manager != nil && len(manager.Config().Secrets.Names()) > 0 {
		options.Instructions += " You can type these secrets as ${NAME}: " + strings.Join(manager.Config().Secrets.Names(), ", ") + "."
	}
	s := server{mcp.NewServer(&mcp.Implementation{Name: "pillion", Title: "Pillion", Version: t.config.Version}, options), t.config.Schemas}
	const looks, acts = true, false
	add(s, "open", acts, "Open a page in a new session, or in the one named. Returns its outline.", t.open)
	add(s, "steps", acts, strings.TrimSpace(stepsDescription), t.steps)
	add(s, "click", acts, "Short for one click step.", t.click)
	add(s, "fill", acts, "Short for one fill step: sets a text field, a select, a date or a checkbox.", t.fill)
	add(s, "outline", looks, "Read the page's text, tables and controls, with their states and refs.", t.outline)
	add(s, "logs", looks, "List the session's requests and console messages, or show one request with its bodies.", t.logs)
	add(s, "screenshot", looks, "Look at the page.", t.screenshot)
	add(s, "act", acts, "Use the mouse and keys at a screenshot's coordinates, as on a canvas. It cannot be saved in a test.", t.act)
	add(s, "run_task", acts, "Hand a whole goal to Pillion's own model, in a session or at a URL.", t.runTask)
	if t.project != nil {
		add(s, "save_test", acts, "Write the steps that passed in this session as a test file, or mend one step of a file.", t.saveTest)
		add(s, "run_tests", acts, "Run test files in fresh browsers. Returns the failures, with the first one's requests, errors and outline.", t.runTests)
	} else {
		add(s, "save_test", looks, "Return the steps that passed in this session as the text of a test file.", t.testText)
	}
	add(s, "close", acts, "End a session. Its trace stays.", t.close)
	return s.mcp
}

type server struct {
	mcp     *mcp.Server
	schemas map[reflect.Type]*jsonschema.Schema
}

func add[In any](s server, name string, readOnly bool, description string, run func(context.Context, In) (answer, error)) {
	schema, err := jsonschema.ForType(reflect.TypeFor[In](), &jsonschema.ForOptions{TypeSchemas: s.schemas})
	if err != nil {
		panic(err) // the argument types are fixed
	}
	tool := &mcp.Tool{Name: name, Description: description, InputSchema: schema, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
	mcp.AddTool(s.mcp, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		ctx, cancel := whileWanted(ctx)
		defer cancel()
		defer reportProgress(ctx, request)()
		a, err := run(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		result, err := a.result()
		return result, nil, err
	})
}

// progressInterval is well within the 60 seconds after which clients give up on a silent call.
const progressInterval = 3 * time.Second

// reportProgress tells a client that asks for it how long a call has been running, until stop is called.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done, began := make(chan struct{}), time.Now()
	go func() {
		defer close(done)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
			}
			taken := time.Since(began)
			message := request.Params.Name + " has been running for " + taken.Round(time.Second).String()
			// A client that has gone ends the call in its own way.
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: taken.Seconds(), Message: message})
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
