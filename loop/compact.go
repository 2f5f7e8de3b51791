package loop

import "slices"

// A room bounds the history. It is cut back far and seldom rather than a
// little on every turn, because each cut spoils the vendor's prompt cache.
type room struct {
	media, mediaBytes, keepMedia int
	bytes, keepBytes             int
}

// roomy holds about 100,000 tokens of text and 20 screenshots, past which
// Anthropic takes only smaller pictures.
var roomy = room{media: 20, mediaBytes: 12 << 20, keepMedia: 3, bytes: 400 << 10, keepBytes: 200 << 10}

const (
	// itemOverhead makes even empty items count, so that their number is bounded too.
	itemOverhead = 200
	// keepMessages is how many of the user's messages outlive their turns, the first among them.
	keepMessages = 20

	forgottenMedia = "[An older picture or file was here.]"
	forgottenTurns = "[Earlier turns were removed to save room. Look at the screen to see where things stand.]"
)

func (item Item) fromModel() bool { return item.Parts == nil && item.Result == nil }

func (item Item) link() string {
	if item.Call != nil {
		return item.Call.ID
	}
	return item.Link
}

func (item Item) size() int {
	size := itemOverhead + len(item.Raw) + len(Output{Parts: item.Parts}.Text())
	if item.Result != nil {
		size += len(item.Result.Text())
	}
	return size
}

func sizeOf(items []Item) (size int) {
	for _, item := range items {
		size += item.size()
	}
	return size
}

// withoutMedia returns the item with a word in the place of its result's pictures and files.
func (item Item) withoutMedia() Item {
	item.Result = item.Result.withoutMedia()
	return item
}

func (r *CallResult) withoutMedia() *CallResult {
	if r == nil || len(r.Media()) == 0 {
		return r
	}
	result := *r
	result.Parts = slices.Clone(r.Parts)
	for i, part := range result.Parts {
		if part.MediaType != "" {
			result.Parts[i] = Text(forgottenMedia)
		}
	}
	return &result
}

// compact keeps the history inside its room. What the model has not yet seen is never touched.
func (c *Conversation) compact(r room) {
	c.forgetMedia(r)
	if sizeOf(c.history) > r.bytes {
		c.forgetTurns(r.keepBytes)
	}
}

// shrink halves a history that the service found too long, and reports whether there is now less to send.
func (c *Conversation) shrink() bool {
	chained, before := c.cursor != "", sizeOf(c.history)
	c.cursor = ""
	forgot := c.forgetMedia(room{keepMedia: 1})
	c.forgetTurns(before / 2)
	return chained || forgot || sizeOf(c.history) < before
}

func (c *Conversation) forgetMedia(r room) (forgot bool) {
	var holders []int
	count, bytes := 0, 0
	for i, item := range c.history {
		if item.Result == nil || len(item.Result.Media()) == 0 {
			continue
		}
		holders = append(holders, i)
		for _, part := range item.Result.Media() {
			count, bytes = count+1, bytes+len(part.Data)
		}
	}
	if count <= r.media && bytes <= r.mediaBytes {
		return false
	}
	for _, i := range holders[:max(0, len(holders)-r.keepMedia)] {
		if i < c.sent {
			c.history[i], forgot = c.history[i].withoutMedia(), true
		}
	}
	return forgot
}

func (c *Conversation) forgetTurns(keepBytes int) {
	cut := cutPoint(c.history, c.sent, keepBytes)
	if cut == 0 {
		return
	}
	var kept []Item
	for _, item := range c.history[:cut] {
		if item.FromUser {
			kept = append(kept, item)
		}
	}
	if len(kept) > keepMessages {
		kept = slices.Delete(kept, 1, 1+len(kept)-keepMessages)
	}
	kept = append(kept, Item{Parts: []Part{Text(forgottenTurns)}})
	c.history = slices.Concat(kept, c.history[cut:])
	c.sent += len(kept) - cut
}

// cutPoint returns the first place before sent at which the history can be cut
// to leave at most keepBytes, or else the last at which it can be cut at all.
// That is where the model begins to speak, with no call linked across, so a
// call stays with its reasoning and its result however far apart they are.
func cutPoint(history []Item, sent, keepBytes int) (cut int) {
	last := map[string]int{}
	for i, item := range history {
		last[item.link()] = i
	}
	left, linkedUntil, spoken := sizeOf(history), -1, false
	for i, item := range history[:sent] {
		if spoken && item.fromModel() && !history[i-1].fromModel() && linkedUntil < i {
			if cut = i; left <= keepBytes {
				break
			}
		}
		if id := item.link(); id != "" {
			linkedUntil = max(linkedUntil, last[id])
		}
		left -= item.size()
		spoken = spoken || item.fromModel()
	}
	return cut
}
