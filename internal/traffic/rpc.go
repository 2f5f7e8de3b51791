package traffic

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

func openJSONRPC(whole Call) []Call {
	var calls []Call
	for _, request := range whole.Body.Array() {
		if !isJSONRPC(request) {
			return nil
		}
		c := whole
		c.readJSONRPC(request)
		for _, answer := range whole.Answer.Array() {
			// An error that the server cannot tie to a call is one of the whole batch.
			if id := answer.Get("id"); id.Raw == request.Get("id").Raw || id.Type == gjson.Null && answer.Get("error").Exists() {
				c.Answer, c.Complaint = answer.Get("result"), jsonRPCComplaint(answer)
			}
		}
		c.classByAnswer()
		calls = append(calls, c)
	}
	return calls
}

func isJSONRPC(request gjson.Result) bool {
	return request.Get("method").Str != "" && (request.Get("jsonrpc").Exists() || request.Get("id").Exists() && request.Get("params").Exists())
}

func (c *Call) readJSONRPC(request gjson.Result) {
	c.Protocol, c.Operation, c.Body = JSONRPC, request.Get("method").Str, request.Get("params")
	c.Answer, c.Complaint = gjson.Result{}, ""
	c.classByName("JSON-RPC call", c.Operation)
}

func jsonRPCComplaint(answer gjson.Result) string {
	if answer.Get("result").Type == gjson.False {
		return "result: false"
	}
	return complaintIn(answer)
}

// openTRPC reads calls whose names are the last part of the address, with commas between those of a batch.
func openTRPC(whole Call) []Call {
	query := queryOf(whole.URL)
	batched := query.Get("batch") == "1"
	cut := strings.LastIndex(whole.Path, "/")
	if cut < 0 || !batched && !strings.Contains(whole.Path[:cut], "trpc") {
		return nil
	}
	inputs := whole.Body
	if whole.Method == http.MethodGet {
		inputs = parseJSON(query.Get("input"))
	} else if whole.RequestBody == "" && whole.Form == nil {
		inputs = gjson.Result{}
	}
	var calls []Call
	for i, name := range strings.Split(whole.Path[cut+1:], ",") {
		c := whole
		c.Protocol, c.Path, c.Operation, c.Body = TRPC, cmp.Or(whole.Path[:cut], "/"), name, inputs
		if batched {
			c.Body, c.Answer = inputs.Get(strconv.Itoa(i)), tRPCAnswer(whole, i)
		}
		c.Body, c.Complaint = withoutSuperJSON(c.Body), complaintIn(c.Answer)
		if data := c.Answer.Get("result.data"); c.Complaint == "" && data.Exists() {
			c.Answer = withoutSuperJSON(data)
			c.Complaint = complaintIn(c.Answer)
		}
		if whole.Method != http.MethodGet {
			c.class(Write, "it is a tRPC mutation")
		}
		if whole.Method != http.MethodGet && kindOfName(name) == Read {
			c.class(Unclear, "it is a posted tRPC call whose name is that of a read")
		}
		calls = append(calls, c)
	}
	return calls
}

// withoutSuperJSON takes a value out of the wrapper that says which of its parts are dates and the like.
func withoutSuperJSON(value gjson.Result) gjson.Result {
	if inner := value.Get("json"); inner.Exists() {
		return inner
	}
	return value
}

// tRPCAnswer returns the answer to the call at a position in a batch.
func tRPCAnswer(whole Call, position int) gjson.Result {
	key := strconv.Itoa(position)
	if whole.RequestHeaders.Get("Trpc-Accept") != "application/jsonl" {
		if whole.Answer.IsArray() {
			return whole.Answer.Get(key)
		}
		return whole.Answer
	}
	// A stream's first line promises a chunk for each call, and each chunk may promise further ones.
	lines := jsonLines(whole.ResponseBody).Array()
	if len(lines) == 0 {
		return gjson.Result{}
	}
	chunks := map[int64]gjson.Result{}
	for _, line := range lines[1:] {
		chunk := withoutSuperJSON(line)
		chunks[chunk.Get("0").Int()] = chunk
	}
	return toJSON(resolveChunks(withoutSuperJSON(lines[0]).Get(key), chunks))
}

// resolveChunks fills in a value of the form [[data], [key, kind, chunk]…]. A chunk is [id, 1 if it failed, value], and is used once.
func resolveChunks(value gjson.Result, chunks map[int64]gjson.Result) any {
	data, promises := value.Get("0.0"), value.Array()
	if len(promises) < 2 || !isContainer(data) && promises[1].Get("0").Type != gjson.Null {
		return raw(data)
	}
	members := map[string]any{}
	for key, member := range data.Map() {
		members[key] = raw(member)
	}
	for _, promise := range promises[1:] {
		id := promise.Get("2").Int()
		chunk := chunks[id]
		delete(chunks, id)
		if chunk.Get("1").Int() == 1 {
			return map[string]any{"error": raw(chunk.Get("2"))}
		}
		resolved := resolveChunks(chunk.Get("2"), chunks)
		if promise.Get("0").Type == gjson.Null {
			return resolved
		}
		members[promise.Get("0").String()] = resolved
	}
	return members
}

// openLivewire reads the calls of each component. Its snapshot is the server's own state, and is left out.
func openLivewire(whole Call) []Call {
	var calls []Call
	for i, component := range whole.Body.Get("components").Array() {
		if !component.Get("snapshot").Exists() {
			return nil
		}
		c := whole
		c.Protocol, c.Operation = Livewire, component.Get("calls.0.method").Str
		c.Body = toJSON(map[string]json.RawMessage{"updates": raw(component.Get("updates")), "params": raw(component.Get("calls.#.params"))})
		snapshot := parseJSON(whole.Answer.Get("components." + strconv.Itoa(i) + ".snapshot").Str)
		c.Answer, c.Complaint = snapshot.Get("data"), complaintIn(snapshot.Get("memo"))
		c.classByName("Livewire call", c.Operation)
		calls = append(calls, c)
	}
	return calls
}
