// Package script holds the code that runs in pages. Its source is under src,
// and the bundles in dist are made from it by `npm run build`.
package script

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
)

var (
	//go:embed dist/agent.js
	agent string
	//go:embed dist/elements.js
	elements string
	//go:embed dist/overlay.js
	overlay string
	//go:embed dist/snapshot.js
	snapshot string
	//go:embed dist/storage.js
	storage string
)

// A Module is a bundle whose exports can be called in a frame.
type Module string

// The modules. Agent is in every frame from its start; the others are loaded on first use.
const (
	Agent    Module = "agent"
	Elements Module = "elements"
	Overlay  Module = "overlay"
	Snapshot Module = "snapshot"
	Storage  Module = "storage"
)

// Missing is what a call evaluates to when its module is not loaded.
const Missing = `"pillion: not loaded"`

// holder is where the modules hang: under a symbol, which a page that lists its globals does not see.
const holder = `globalThis[Symbol.for("pillion")]`

// builtins are those that the modules use and that a page may take for names of its own, as in `const URL = "/api"`.
// The first module, which runs before the page, saves them for all.
const builtins = "Animation,Blob,CSS,Date,Document,Element,Event,Map,Node,Promise,Range,Request,Response,Set,Text,URL,getComputedStyle,navigation"

// Load returns the code that loads the module, unless it is loaded. The others need the agent first.
func (m Module) Load() string {
	source := map[Module]string{Agent: agent, Elements: elements, Overlay: overlay, Snapshot: snapshot, Storage: storage}[m]
	saved := fmt.Sprintf("%s.builtins ??= (({%[2]s}) => ({%[2]s}))(globalThis)", holder, builtins)
	load := fmt.Sprintf("void ((%s ??= {}).%s ??= (({%s}) => { return (() => {%s\nreturn script; })(); })(%s));", holder, m, builtins, source, saved)
	if m == Agent {
		return load
	}
	return holder + "?.agent && " + load
}

// Call returns the expression that calls an export with arguments that are plain data.
func (m Module) Call(function string, args ...any) string {
	literals := make([]string, len(args))
	for i, arg := range args {
		data, err := json.Marshal(arg)
		if err != nil {
			panic(err) // a bug: arguments are plain data
		}
		literals[i] = string(data)
	}
	return fmt.Sprintf("%[1]s?.%[2]s ? %[1]s.%[2]s.%s(%s) : %s", holder, m, function, strings.Join(literals, ","), Missing)
}

// Method returns a function that calls an export with the object that it is called on.
func (m Module) Method(function string) string {
	return fmt.Sprintf("function(...args) { return %s.%s.%s(this, ...args) }", holder, m, function)
}
