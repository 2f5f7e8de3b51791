package trace

import "time"

// Console is a message that the page logged.
type Console struct {
	Level string `json:"level"`
	Text  string `json:"text"`
	URL   string `json:"url,omitempty"`
}

// Exception is an error that the page did not catch.
type Exception struct {
	Text string `json:"text"`
	URL  string `json:"url,omitempty"`
}

// Request is a finished request of the page. Only a failed one keeps its bodies, and those are capped.
type Request struct {
	Method       string    `json:"method"`
	URL          string    `json:"url"`
	Resource     string    `json:"resource,omitempty"`
	Status       int       `json:"status,omitempty"`
	Error        string    `json:"error,omitempty"`
	Started      time.Time `json:"started,omitzero"`
	Duration     Millis    `json:"duration_ms"`
	Failed       bool      `json:"failed,omitempty"`  // it was refused, or got no answer
	Refusal      string    `json:"refusal,omitempty"` // the error that its answer holds, as inside a 200
	Background   bool      `json:"background,omitempty"`
	RequestBody  string    `json:"request_body,omitempty"`
	ResponseBody string    `json:"response_body,omitempty"`
}

// Navigation is a new address in the current tab.
type Navigation struct {
	URL string `json:"url"`
}

// Download is a file that has landed in the trace's downloads folder.
type Download struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// Blocked is a request that the network rules refused.
type Blocked struct {
	Address string `json:"address"`
	Reason  string `json:"reason"`
}
