package trace

// A test's trace can be opened from disk, with no server.
const (
	// PageFile, in the trace's folder, holds its events as a web page.
	PageFile = "trace.html"
	// ViewerDir, beside the traces, holds the scripts and styles that their pages share.
	ViewerDir = "viewer"
)
