package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pillion-dev/pillion/loop"
)

const maxName = 64

// ErrUnavailable says that an MCP server could not be started or reached.
var ErrUnavailable = errors.New("not available")

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// A Server is an MCP server. It has either a Command or a URL.
type Server struct {
	// Command is a program that speaks MCP on standard input and output, and
	// any arguments. A single entry with spaces is a line for the shell.
	Command []string          `yaml:"command"`
	Args    []string          `yaml:"args"`
	URL     string            `yaml:"url"`
	Headers map[string]string `yaml:"headers"`
	// Hosted has OpenAI connect to the URL. Each of its calls needs approval.
	Hosted bool `yaml:"hosted"`
	// Tools, if not empty, names the only tools to offer.
	Tools []string `yaml:"tools"`
	// NeedsApproval names the tools whose calls must be approved, or is "*".
	NeedsApproval []string `yaml:"needs_approval"`
	// Native puts the server's tools shell and apply_patch behind the vendor's
	// own. Allow is that shell's allow-list, as for [Shell].
	Native  bool     `yaml:"native"`
	Allow   []string `yaml:"allow"`
	Process `yaml:",inline"`
}

func (s Server) check() error {
	u, err := url.Parse(s.URL)
	switch {
	case (len(s.Command) == 0) == (s.URL == ""):
		return errors.New("give it either a command or a url")
	case s.URL != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https"):
		return errors.New("its url must begin with http:// or https://")
	case s.Hosted && s.URL == "":
		return errors.New("a hosted server needs a url")
	}
	return nil
}

// MCP is the tools of some MCP servers, and the connections to them. A server
// that dies or hangs fails the call in hand, and is started anew for the next.
type MCP struct {
	Tools []loop.Tool
	// Warnings name the tools that were skipped, or are offered without a strict schema.
	Warnings    []string
	connections []*connection
}

// Connect lists the tools of the servers. A tool keeps its name if that is
// legal and neither another server's tool nor one of others has it.
func Connect(ctx context.Context, servers map[string]Server, others []loop.Tool) (*MCP, error) {
	m := &MCP{}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server := servers[name]
		if err := server.check(); err != nil {
			return nil, fmt.Errorf("MCP server %s: %w", name, err)
		}
		if server.Hosted {
			hosted := &loop.HostedServer{URL: server.URL, Headers: server.Headers, Tools: server.Tools}
			m.Tools = append(m.Tools, loop.Tool{Name: name, Kind: loop.Hosted, Server: hosted})
		} else {
			m.connections = append(m.connections, newConnection(name, server))
		}
	}
	lists, errs := make([][]*mcp.Tool, len(m.connections)), make([]error, len(m.connections))
	var wg sync.WaitGroup
	for i, c := range m.connections {
		wg.Go(func() { lists[i], errs[i] = c.list(ctx) })
	}
	wg.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	names := newNames(slices.Concat(others, m.Tools), slices.Concat(lists...))
	for i, c := range m.connections {
		for _, tool := range lists[i] {
			m.add(c, tool, names.give(c.name, tool.Name))
		}
	}
	return m, nil
}

// Close ends the connections, and the servers that were started for them.
func (m *MCP) Close() error {
	var wg sync.WaitGroup
	for _, c := range m.connections {
		wg.Go(c.close)
	}
	wg.Wait()
	return nil
}

func (m *MCP) add(c *connection, remote *mcp.Tool, name string) {
	schema, err := json.Marshal(remote.InputSchema)
	var args *arguments
	if err == nil {
		args, err = parseArguments(schema)
	}
	if err != nil {
		m.Warnings = append(m.Warnings, fmt.Sprintf("The tool %q of MCP server %s is skipped: %v.", remote.Name, c.name, err))
		return
	}
	tool := args.tool(name, remote.Description, func(ctx context.Context, input string) (loop.Output, error) {
		restored, err := args.restore(input)
		if err != nil {
			return loop.Output{}, err
		}
		return c.call(ctx, remote.Name, restored)
	})
	switch {
	case c.Native && remote.Name == "shell":
		tool = c.shell(name, remote, args)
	case c.Native && remote.Name == "apply_patch":
		tool = c.applyPatch(name, remote, args)
	case args.whyLoose != nil:
		m.Warnings = append(m.Warnings, fmt.Sprintf("The tool %q of MCP server %s is offered without a strict schema: %v.", remote.Name, c.name, args.whyLoose))
	}
	tool.Timeout = c.timeout()
	if slices.Contains(c.NeedsApproval, "*") || slices.Contains(c.NeedsApproval, remote.Name) {
		tool = Guard(tool)
	}
	m.Tools = append(m.Tools, tool)
}

// shell hands the native tool's commands to a server that takes them together, or one by one.
func (c *connection) shell(name string, remote *mcp.Tool, args *arguments) loop.Tool {
	return shellTool(name, remote.Description, c.timeout(), c.Allow, func(ctx context.Context, in shellInput) (loop.Output, error) {
		if args.root.Properties["commands"] != nil {
			return c.call(ctx, remote.Name, map[string]any{"commands": in.Commands})
		}
		var output loop.Output
		for _, line := range in.Commands {
			var command any = line
			if allows(args.root.Properties["command"], "array") {
				command = []string{"sh", "-c", line}
			}
			result, err := c.call(ctx, remote.Name, map[string]any{"command": command})
			if err != nil {
				output.Parts = result.Parts
				return output, err
			}
			output.Commands = append(output.Commands, loop.CommandOutput{Stdout: result.Text()})
		}
		return output, nil
	})
}

// applyPatch hands the native tool's operation to a server that takes it as it is, or as a whole patch.
func (c *connection) applyPatch(name string, remote *mcp.Tool, args *arguments) loop.Tool {
	return nativeTool(name, remote.Description, loop.Patch, func(ctx context.Context, in patchInput) (loop.Output, error) {
		verb := map[string]string{"create_file": "Add", "update_file": "Update", "delete_file": "Delete"}[in.Type]
		for _, field := range []string{"patch", "input"} {
			if args.root.Properties[field] != nil {
				lines := slices.Concat([]string{"*** Begin Patch", "*** " + verb + " File: " + in.Path}, splitLines(in.Diff), []string{"*** End Patch"})
				return c.call(ctx, remote.Name, map[string]any{field: strings.Join(lines, "\n")})
			}
		}
		if args.root.Properties["operation"] != nil {
			return c.call(ctx, remote.Name, map[string]any{"operation": in})
		}
		return c.call(ctx, remote.Name, in)
	})
}

// names gives each tool a name that is legal and its own, the same on every start.
type names struct {
	wanted map[string]int
	given  map[string]bool
}

func newNames(others []loop.Tool, remote []*mcp.Tool) names {
	n := names{wanted: map[string]int{}, given: map[string]bool{loop.ComputerTool: true, loop.GiveUpTool: true}}
	for _, tool := range others {
		n.given[tool.Name] = true
	}
	for _, tool := range remote {
		n.wanted[legal(tool.Name, "")]++
	}
	return n
}

func (n names) give(server, tool string) string {
	name := legal(tool, "")
	if n.wanted[name] > 1 || n.given[name] {
		name = legal(server+"_"+tool, "")
	}
	for i := 2; n.given[name]; i++ {
		name = legal(server+"_"+tool, "_"+strconv.Itoa(i))
	}
	n.given[name] = true
	return name
}

func legal(name, suffix string) string {
	name = cmp.Or(notInName.ReplaceAllString(name, "_"), "tool")
	return name[:min(len(name), maxName-len(suffix))] + suffix
}
