package loop

import (
	"cmp"
	"slices"
)

// HistoryLimits bound the history that a [Model] is sent. Past a limit it is
// cut back far, rather than a little on every turn, because each cut spoils
// the vendor's prompt cache. A zero field means the default.
type HistoryLimits struct {
	// Pictures and PictureBytes bound the pictures and files in results. Past either, the latest 3 are kept.
	Pictures, PictureBytes int
	// TextBytes bounds all the rest. Past it, the oldest turns go, down to half of it.
	TextBytes int
}

const (
	defaultPictures     = 20        // past which Anthropic takes only smaller ones
	defaultPictureBytes = 12 << 20  // 16 MB in base64, which every vendor's request holds
	defaultTextBytes    = 400 << 10 // about 100,000 tokens
	keptPictures        = 3
)

func historyLimitsOf(model Model) HistoryLimits {
	var limits HistoryLimits
	if limiter, ok := model.(historyLimiter); ok {
		limits = limiter.HistoryLimits()
	}
	return HistoryLimits{
		Pictures:     cmp.Or(limits.Pictures, defaultPictures),
		PictureBytes: cmp.Or(limits.PictureBytes, defaultPictureBytes),
		TextBytes:    cmp.Or(limits.TextBytes, defaultTextBytes),
	}
}

// A history is our copy of all that the model and the loop have said.
type history struct {
	items []Item
	// sent is how many items the model has seen, and cursor the service's name for those.
	sent   int
	cursor string
	limits HistoryLimits
}

func (h *history) add(items ...Item) { h.items = append(h.items, items...) }

func (h *history) unsent() []Item { return h.items[h.sent:] }

func (h *history) hasCall(id string) bool {
	return slices.ContainsFunc(h.items, func(item Item) bool { return item.link() == id })
}

// dropTurn takes out the latest turn. The service must then be sent the rest anew.
func (h *history) dropTurn(turn int) {
	h.items = slices.DeleteFunc(h.items, func(item Item) bool { return item.Turn == turn })
	h.cursor, h.sent = "", len(h.items)
}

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

// media returns the pictures and files that may be forgotten, which are all but the user's.
func (item Item) media() []Part {
	switch {
	case item.Result != nil:
		return item.Result.Media()
	case item.FromUser:
		return nil
	}
	return Output{Parts: item.Parts}.Media()
}

// withoutMedia returns the item with a word in the place of those.
func (item Item) withoutMedia() Item {
	if item.Result == nil && len(item.media()) > 0 {
		item.Parts = []Part{Text(forgottenMedia)}
	}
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

// compact keeps the history inside its limits. What the model has not yet seen is never touched.
func (h *history) compact() {
	if count, bytes := h.media(); count > h.limits.Pictures || bytes > h.limits.PictureBytes {
		h.forgetMedia(keptPictures)
	}
	if sizeOf(h.items) > h.limits.TextBytes {
		h.forgetTurns(h.limits.TextBytes / 2)
	}
}

// shrink halves a history that the service found too long, and reports whether there is now less to send.
func (h *history) shrink() bool {
	chained, before := h.cursor != "", sizeOf(h.items)
	h.cursor = ""
	forgot := h.forgetMedia(1)
	h.forgetTurns(before / 2)
	return chained || forgot || sizeOf(h.items) < before
}

func (h *history) media() (count, bytes int) {
	for _, item := range h.items {
		for _, part := range item.media() {
			count, bytes = count+1, bytes+len(part.Data)
		}
	}
	return count, bytes
}

// forgetMedia leaves their pictures and files only to the latest items that have any.
func (h *history) forgetMedia(keep int) (forgot bool) {
	for i, item := range slices.Backward(h.items) {
		if len(item.media()) == 0 {
			continue
		}
		if keep--; keep < 0 && i < h.sent {
			h.items[i], forgot = item.withoutMedia(), true
		}
	}
	return forgot
}

func (h *history) forgetTurns(keepBytes int) {
	cut := cutPoint(h.items, h.sent, keepBytes)
	if cut == 0 {
		return
	}
	var kept []Item
	for _, item := range h.items[:cut] {
		if item.FromUser {
			kept = append(kept, item)
		}
	}
	if len(kept) > keepMessages {
		kept = slices.Delete(kept, 1, 1+len(kept)-keepMessages)
	}
	kept = append(kept, Item{Parts: []Part{Text(forgottenTurns)}})
	h.items = slices.Concat(kept, h.items[cut:])
	h.sent += len(kept) - cut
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
