package element

// A Query asks for elements by what a person sees. Every field that is set must fit.
type Query struct {
	// Text is a name, label, placeholder or visible text, whatever its case and spacing. Only the best kind of
	// match is returned: controls before plain text, and whole text before text that has more words.
	Text   string `json:"text"`
	Role   string `json:"role"`
	TestID string `json:"test_id"`
	// CSS is a selector, applied within each document and shadow root.
	CSS string `json:"css"`
	// Handle admits only one element, which was found before.
	Handle Handle `json:"handle"`
	// Field admits only what takes a value. A selector or a test id then stands for the one field that it wraps.
	Field bool `json:"field"`
	// Table admits only tables, by their caption or the heading above them, and fills in [Element.Table].
	Table bool `json:"table"`
	// Hidden also admits what is not drawn.
	Hidden bool `json:"hidden"`

	// In holds the element. If it has only Text, it is the row, card, section or dialog that those words name.
	// A query with nothing but In finds that row itself.
	In *Query `json:"in"`
	// Nth and Partial are for a query that is another's In. Nth picks one of its matches, counting from 1, or
	// from -1 at the end. Partial accepts a match that has more words.
	Nth     int  `json:"nth"`
	Partial bool `json:"partial"`

	// At asks for this point of the element as its Point.
	At *Offset `json:"at"`
	// Around asks for the lines of the element's row too, in [Element.Around].
	Around bool `json:"around"`
}

// A Handle refers to one element for as long as it is in its document. Zero is none.
type Handle int64

// An Offset is a point within an element, from its top left corner.
type Offset struct {
	X Length `json:"x"`
	Y Length `json:"y"`
}

// A Length is some CSS pixels plus a share, from 0 to 1, of an element's width or height.
type Length struct {
	Pixels float64 `json:"pixels"`
	Share  float64 `json:"share"`
}

// A Table is the text of a table, by its column headings.
type Table struct {
	Columns []string
	// Rows has a text for every column. A cell without text gives the values of its fields.
	Rows [][]string
}
