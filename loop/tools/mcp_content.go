package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pillion-dev/pillion/loop"
)

func outputOfResult(result *mcp.CallToolResult) loop.Output {
	var output loop.Output
	structured := result.StructuredContent
	for _, content := range result.Content {
		part := partOf(content)
		var repeated any // servers are told to repeat structured content as text
		if json.Unmarshal([]byte(part.Text), &repeated) == nil && reflect.DeepEqual(repeated, structured) {
			structured = nil
		}
		output.Parts = append(output.Parts, part)
	}
	if data, err := json.Marshal(structured); err == nil && structured != nil {
		output.Parts = append(output.Parts, loop.Text(string(data)))
	}
	return output
}

func partOf(content mcp.Content) loop.Part {
	file := func(mediaType, name string, data []byte) loop.Part {
		return loop.Part{MediaType: cmp.Or(mediaType, "application/octet-stream"), Name: name, Data: data}
	}
	switch content := content.(type) {
	case *mcp.TextContent:
		return loop.Text(content.Text)
	case *mcp.ImageContent:
		return file(content.MIMEType, "", content.Data)
	case *mcp.AudioContent:
		return file(content.MIMEType, "", content.Data)
	case *mcp.ResourceLink:
		return loop.Text(strings.TrimSpace(fmt.Sprintf("Link: %s <%s> %s", cmp.Or(content.Title, content.Name), content.URI, content.Description)))
	case *mcp.EmbeddedResource:
		if r := content.Resource; r != nil && r.Blob != nil {
			return file(r.MIMEType, path.Base(r.URI), r.Blob)
		} else if r != nil {
			return loop.Text(r.URI + ":\n" + r.Text)
		}
	}
	return loop.Text("[Content of an unknown type was left out.]")
}
