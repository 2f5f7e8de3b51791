package pagelog

import "time"

// An Event is something that happened in a window.
type Event interface {
	// kind names the part of the log that keeps the event.
	kind() kind
	// size is about how many bytes it takes, without a request's bodies.
	size() int
}

// A Source says which part of a window something came from.
type Source struct {
	// Place is where the script or the markup was.
	Place Place
	// Origin is that of the document or worker, as "https://example.com:8443". It is empty if that has none, or is not known.
	Origin string
	// Sandboxed is true for a frame that has been given no origin of its own.
	Sandboxed bool
}

// A Place is a kind of place in which scripts run.
type Place string

// The places. The zero value is a tab's top document.
const (
	InPage   Place = ""
	InFrame  Place = "frame"
	InWorker Place = "worker"
)

// Console is a message on a page's console.
type Console struct {
	// Level is "error", "warning", "info", "log" or "debug".
	Level, Text, URL string
	Source           Source
}

// Exception is an error or a rejected promise that the page did not catch.
type Exception struct {
	// URL is that of the script that threw.
	Text, URL string
	Source    Source
}

// A SocketFrame is a message that was sent or received on a websocket.
type SocketFrame struct {
	// URL is the socket's, and Socket tells it from others with the same URL.
	URL    string
	Socket uint64
	Sent   bool
	// Data holds the message's own bytes, whether it is text or Binary.
	Data   string
	Binary bool
	Gap    Gap
	Time   time.Time
	// Background and Deferred are as for a [Request]. Both are false for a frame that was received.
	Background, Deferred bool
	Source               Source
}

// A StorageArea is a place in which a page keeps data.
type StorageArea string

// The areas whose writes are logged.
const (
	LocalStorage   StorageArea = "localStorage"
	SessionStorage StorageArea = "sessionStorage"
	IndexedDB      StorageArea = "IndexedDB"
)

// A StorageWrite is a change to local storage, or one to IndexedDB whose transaction has completed.
type StorageWrite struct {
	Area StorageArea
	// Database and Store are set for IndexedDB.
	Database, Store string
	// Key is empty when the whole area or store was cleared.
	Key string
	// Value is the stored text, or for IndexedDB the stored value as JSON. Old is what local storage held before.
	Value, Old string
	Removed    bool
	Gap        Gap
	Time       time.Time
	// Background and Deferred are as for a [Request].
	Background, Deferred bool
	Source               Source
}

// CredentialSeen is a cookie or Authorization value, reported so that it can be kept out of what is written.
// It is logged before the request that carries it.
type CredentialSeen struct{ Name, Value string }

// Navigation says that a tab has a new URL.
type Navigation struct{ URL string }

// Download is a file that has been saved.
type Download struct {
	Name, Path string
	Size       int64
}

// Blocked is a connection that a network rule refused.
type Blocked struct{ Address, Reason string }

// Missed says of each kind of event whether the log dropped some before the reader came to them.
type Missed struct {
	// Writes are the requests with a method other than GET, HEAD or OPTIONS. Documents and Reads are the other page
	// loads and the other requests of scripts, and Resources all the rest, such as pictures.
	Writes, Documents, Reads, Resources bool
	SentFrames, ReceivedFrames          bool
	StorageWrites                       bool
	// Console is for the messages that are not errors.
	Console, ConsoleErrors, Exceptions           bool
	Credentials, Navigations, Downloads, Blocked bool
}

// Requests reports whether any request was missed.
func (m Missed) Requests() bool { return m.Writes || m.Documents || m.Reads || m.Resources }

func (m *Missed) flag(k kind) *bool {
	return [kinds]*bool{
		writes: &m.Writes, serverErrors: &m.Writes, documents: &m.Documents, reads: &m.Reads, resources: &m.Resources,
		sentFrames: &m.SentFrames, receivedFrames: &m.ReceivedFrames, storageWrites: &m.StorageWrites,
		messages: &m.Console, consoleErrors: &m.ConsoleErrors, exceptions: &m.Exceptions,
		credentials: &m.Credentials, navigations: &m.Navigations, downloads: &m.Downloads, blocked: &m.Blocked,
	}[k]
}

func (e Console) kind() kind {
	if e.Level == "error" {
		return consoleErrors
	}
	return messages
}

func (e SocketFrame) kind() kind {
	if e.Sent {
		return sentFrames
	}
	return receivedFrames
}

func (Exception) kind() kind      { return exceptions }
func (StorageWrite) kind() kind   { return storageWrites }
func (CredentialSeen) kind() kind { return credentials }
func (Navigation) kind() kind     { return navigations }
func (Download) kind() kind       { return downloads }
func (Blocked) kind() kind        { return blocked }
func (Missed) kind() kind         { return kinds } // it is never kept

func (e Console) size() int        { return len(e.Text) + len(e.URL) }
func (e Exception) size() int      { return len(e.Text) + len(e.URL) }
func (e SocketFrame) size() int    { return len(e.Data) }
func (e StorageWrite) size() int   { return len(e.Key) + len(e.Value) + len(e.Old) }
func (e CredentialSeen) size() int { return len(e.Name) + len(e.Value) }
func (e Navigation) size() int     { return len(e.URL) }
func (e Download) size() int       { return len(e.Name) + len(e.Path) }
func (e Blocked) size() int        { return len(e.Address) + len(e.Reason) }
func (Missed) size() int           { return 0 }
