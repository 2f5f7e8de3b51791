package loop

import (
	"encoding/json"
	"fmt"
	"slices"
)

const checkpointVersion = 1

// A checkpoint is what is stored of a [Conversation], whose fields explain these.
type checkpoint struct {
	Version int     `json:"version"`
	Model   string  `json:"model"`
	Turn    int     `json:"turn"`
	History []Item  `json:"history"`
	Sent    int     `json:"sent"`
	Cursor  string  `json:"cursor,omitempty"`
	Open    []slot  `json:"open,omitempty"`
	Outbox  []Item  `json:"outbox,omitempty"`
	Obliged bool    `json:"obliged,omitempty"`
	Spent   spent   `json:"spent"`
	URL     string  `json:"url,omitempty"`
	Done    *Result `json:"done,omitempty"`
}

// Restore returns the conversation that saved a checkpoint. Its next Run tells
// the model of the interruption. A call that had finished keeps its result,
// and one that may have begun is reported as unknown; neither is run again.
// Of the others, actions are dropped, since they were planned on a screen that
// is gone, and tool calls go on where they were.
func Restore(agent Agent, env Env, data []byte) (*Conversation, error) {
	c, err := New(agent, env)
	if err != nil {
		return nil, err
	}
	var saved checkpoint
	err = json.Unmarshal(data, &saved)
	switch {
	case saved.Version > checkpointVersion:
		return nil, fmt.Errorf("the checkpoint is of version %d, and this Pillion reads up to %d: use a newer one", saved.Version, checkpointVersion)
	case err != nil:
		return nil, fmt.Errorf("the checkpoint is damaged: %w", err)
	case saved.Version < 1 || saved.Sent < 0 || saved.Sent > len(saved.History) || slices.ContainsFunc(saved.History, orphan):
		return nil, fmt.Errorf("the checkpoint is damaged: it is not one of version %d", checkpointVersion)
	case saved.Model != agent.Model.Name():
		return nil, fmt.Errorf("the conversation was held with %s and cannot go on with %s", saved.Model, agent.Model.Name())
	}
	c.turns, c.history, c.sent, c.cursor, c.open, c.outbox = saved.Turn, saved.History, saved.Sent, saved.Cursor, saved.Open, saved.Outbox
	c.obliged, c.spent, c.url, c.done, c.restored = saved.Obliged, saved.Spent, saved.URL, saved.Done, true
	return c, nil
}

func orphan(item Item) bool { return item.Result != nil && item.Call == nil }

// reopen settles what an interruption left open.
func (c *Conversation) reopen() {
	if !c.restored {
		return
	}
	c.restored = false
	for s := range c.pending {
		if s.Started {
			c.refuse(s, CallUnknown, outcomeUnknown)
		}
	}
	c.dropActions("Not executed: the run was interrupted, and the screen has changed since.")
	c.url = ""
	if c.env.Computer != nil {
		c.note(resumed + " " + reopened)
	} else {
		c.note(resumed)
	}
}

// save leaves out screenshots, which a restored run takes anew, and the
// pictures and files from tools that the model has already seen.
func (c *Conversation) save() error {
	if c.env.Store == nil {
		return c.fault
	}
	saved := checkpoint{
		Version: checkpointVersion, Model: c.agent.Model.Name(), Turn: c.turns, History: slices.Clone(c.history), Sent: c.sent, Cursor: c.cursor,
		Open: slices.Clone(c.open), Outbox: c.outbox, Obliged: c.obliged, Spent: c.spent, URL: c.url, Done: c.done,
	}
	for i, item := range saved.History {
		if i < c.sent || item.Call != nil && item.Call.Kind == Screen {
			saved.History[i] = item.withoutMedia()
		}
	}
	for i, s := range saved.Open {
		saved.Open[i].Call = *c.redactCall(s.Call)
		if s.Call.Kind == Screen {
			saved.Open[i].Result = s.Result.withoutMedia()
		}
	}
	data, err := json.Marshal(saved)
	if err == nil {
		err = c.env.Store.Save(data)
	}
	if err != nil {
		return fmt.Errorf("saving the conversation: %w", err)
	}
	return c.fault
}
