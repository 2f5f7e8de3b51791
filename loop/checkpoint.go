package loop

import (
	"encoding/json"
	"fmt"
	"slices"
)

const checkpointVersion = 1

// A checkpoint is what is stored of a [Conversation], whose fields explain these.
type checkpoint struct {
	Version  int     `json:"version"`
	Model    string  `json:"model"`
	Turn     int     `json:"turn"`
	History  []Item  `json:"history"`
	Sent     int     `json:"sent"`
	Cursor   string  `json:"cursor,omitempty"`
	Open     []slot  `json:"open,omitempty"`
	Outbox   []Item  `json:"outbox,omitempty"`
	MustCall bool    `json:"obliged,omitempty"`
	Spent    spent   `json:"spent"`
	Done     *Result `json:"done,omitempty"`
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
	c.turns, c.open, c.outbox = saved.Turn, saved.Open, saved.Outbox
	c.history.items, c.history.sent, c.history.cursor = saved.History, saved.Sent, saved.Cursor
	c.mustCall, c.budget.spent, c.done, c.restored = saved.MustCall, saved.Spent, saved.Done, true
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
		return c.journal.err
	}
	saved := checkpoint{
		Version: checkpointVersion, Model: c.agent.Model.Name(), Turn: c.turns,
		History: slices.Clone(c.history.items), Sent: c.history.sent, Cursor: c.history.cursor,
		Open: slices.Clone(c.open), Outbox: c.outbox, MustCall: c.mustCall, Spent: c.budget.spent, Done: c.done,
	}
	for i, item := range saved.History {
		if i < saved.Sent || item.Call != nil && item.Call.Kind == Screen {
			saved.History[i] = item.withoutMedia()
		}
	}
	for i, s := range saved.Open {
		saved.Open[i].Call = *c.sanitize.call(s.Call)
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
	return c.journal.err
}
