package traffic

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protowire"
)

// The flags of a frame in a gRPC-web or Connect stream.
const (
	frameHeader  = 5 // a byte of flags, and a length
	endOfConnect = 0x02
	grpcTrailers = 0x80
)

var (
	// serviceMethod is the end of an address such as /shop.v1.CartService/AddItem.
	serviceMethod = regexp.MustCompile(`/\w+(\.\w+)*\.[A-Z]\w*/([A-Z]\w*)$`)
	trailerLine   = regexp.MustCompile(`(?im)^(grpc-status|grpc-message):[ \t]*([^\r\n]*)`)
	// base64Run is one of the pieces of a text body, each of which is padded on its own.
	base64Run = regexp.MustCompile(`[A-Za-z0-9+/]+`)
)

func openGRPC(c Call) []Call {
	kind := mediaType(c.RequestType)
	named := serviceMethod.FindStringSubmatch(c.Path)
	declared := isFramed(kind) || c.RequestHeaders.Get("Connect-Protocol-Version") != ""
	if c.Method != http.MethodPost || !declared && named == nil {
		return nil
	}
	c.Protocol = GRPC
	c.classByName("gRPC call", c.Path[strings.LastIndex(c.Path, "/")+1:])
	c.Body, _ = grpcMessage(kind, c.RequestBody)
	answer, trailers := grpcMessage(mediaType(c.ResponseType), c.ResponseBody)
	status := cmp.Or(trailers["grpc-status"], c.ResponseHeaders.Get("Grpc-Status"), "0")
	c.Answer, c.Complaint = answer, complaintIn(answer)
	if status != "0" {
		words, _ := url.PathUnescape(cmp.Or(trailers["grpc-message"], c.ResponseHeaders.Get("Grpc-Message"))) // the status says enough
		c.Complaint = strings.TrimSpace("grpc-status " + status + " " + words)
	}
	if c.ResponseGap != "" && trailers == nil {
		c.Answer = gjson.Result{}
	}
	c.classByAnswer()
	return []Call{c}
}

func isFramed(kind string) bool {
	return strings.HasPrefix(kind, "application/grpc") || strings.HasPrefix(kind, "application/connect+")
}

// grpcMessage returns the first message of a body, and the trailers at its end.
func grpcMessage(kind, body string) (message gjson.Result, trailers map[string]string) {
	decode := func(data string) gjson.Result {
		if strings.HasSuffix(kind, "json") {
			return parseJSON(data)
		}
		fields, _ := protoFields([]byte(data), 0) // what is no message has no fields
		return toJSON(fields)
	}
	if !isFramed(kind) {
		return decode(body), nil
	}
	if strings.Contains(kind, "-text") {
		body = fromBase64(body)
	}
	for len(body) >= frameHeader {
		flags, size := body[0], int(binary.BigEndian.Uint32([]byte(body[1:frameHeader])))
		end := min(frameHeader+size, len(body))
		data := body[frameHeader:end]
		body = body[end:]
		switch {
		case flags&grpcTrailers != 0:
			trailers = map[string]string{}
			for _, line := range trailerLine.FindAllStringSubmatch(data, -1) {
				trailers[strings.ToLower(line[1])] = strings.TrimSpace(line[2])
			}
		case flags&endOfConnect != 0:
			failure := parseJSON(data).Get("error")
			trailers = map[string]string{"grpc-status": failure.Get("code").String(), "grpc-message": failure.Get("message").Str}
		case !message.Exists():
			message = decode(data)
		}
	}
	return message, trailers
}

func fromBase64(body string) string {
	var data []byte
	for _, run := range base64Run.FindAllString(body, -1) {
		data, _ = base64.RawStdEncoding.AppendDecode(data, []byte(run)) // it gives what it could read
	}
	return string(data)
}

// protoFields reads a protobuf message without its schema. Fields go by their numbers, as "#1".
func protoFields(data []byte, depth int) (fields map[string]any, ok bool) {
	values := map[string][]any{}
	for len(data) > 0 {
		number, wire, size := protowire.ConsumeField(data)
		if size < 0 || wire == protowire.StartGroupType {
			return nil, false
		}
		_, _, tagSize := protowire.ConsumeTag(data)
		name := "#" + strconv.Itoa(int(number))
		values[name] = append(values[name], protoValue(wire, data[tagSize:size], depth))
		data = data[size:]
	}
	return listsIfRepeated(values), true
}

// protoValue takes numbers of a fixed size for floats, and bytes for text if they are printable and else for a message.
func protoValue(wire protowire.Type, data []byte, depth int) any {
	switch wire {
	case protowire.VarintType:
		number, _ := protowire.ConsumeVarint(data)
		return int64(number) //nolint:gosec // a negative number is sent as its two's complement
	case protowire.Fixed32Type:
		return strconv.FormatFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(data))), 'g', -1, 32)
	case protowire.Fixed64Type:
		return strconv.FormatFloat(math.Float64frombits(binary.LittleEndian.Uint64(data)), 'g', -1, 64)
	}
	content, _ := protowire.ConsumeBytes(data)
	// A message that begins with its first field, a text, begins with the byte of a line break.
	if printable(content) && (len(content) == 0 || content[0] != '\n') {
		return string(content)
	}
	if depth < maxDepth {
		if fields, ok := protoFields(content, depth+1); ok {
			return fields
		}
	}
	return string(content)
}

func printable(data []byte) bool {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' && r != '\r' }
	return utf8.Valid(data) && !strings.ContainsFunc(string(data), isControl)
}
