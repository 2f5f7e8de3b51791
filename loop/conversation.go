package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/screenshot"
)

// A Conversation is an agent's work in one place: its history, and what the
// present task has used. Its methods must not be called concurrently; people
// reach a running one through the [Inbox].
type Conversation struct {
	agent Agent
	env   Env
	tools []Tool

	history  history
	budget   budget
	repeats  repeats
	screen   *screen // nil without a computer
	journal  *journal
	client   client
	sanitize sanitizer

	// turns counts those of all tasks.
	turns int
	// open holds the calls of the present turn, and outbox the messages that will follow their results.
	open   []slot
	outbox []Item
	// mustCall is set until a permitted call of the present task has run.
	mustCall bool
	// done is the result of a task with which there is no going on.
	done     *Result
	restored bool
}

// New returns an empty conversation, or what is wrong with the agent.
func New(agent Agent, env Env) (*Conversation, error) {
	if err := agent.Validate(); err != nil {
		return nil, err
	}
	agent.Limits = agent.Limits.withDefaults()
	tools := slices.Clone(agent.Tools)
	if agent.Simulate {
		env, tools = simulated(env, tools)
	}
	c := &Conversation{agent: agent, env: env, tools: tools, sanitize: newSanitizer(env.Redactor)}
	c.history.limits = historyLimitsOf(agent.Model)
	c.budget = budget{limits: agent.Limits, price: agent.price()}
	c.journal = &journal{to: env.Journal, sanitize: c.sanitize}
	c.client = client{model: agent.Model, journal: c.journal}
	if env.Computer != nil {
		if err := env.Display.Validate(); err != nil {
			return nil, err
		}
		mapping := screenshot.Mapping{Display: env.Display, Model: agent.Model.Screen(env.Display)}
		c.screen = &screen{mapping: mapping}
		c.tools = append(c.tools, giveUp())
	}
	for i := range c.tools {
		c.tools[i].Description = c.sanitize.text(c.tools[i].Description)
	}
	return c, nil
}

// Validate reports what would keep [New] from using the agent.
func (a Agent) Validate() error {
	if a.Model == nil {
		return errors.New("the agent has no model")
	}
	if a.Limits.Cost > 0 && a.price() == nil {
		return fmt.Errorf("a cost limit needs the price of %s, which is unknown: add it under prices", a.Model.Name())
	}
	return cmp.Or(checkSettings(a.Model, a.Settings, a.Tools), checkTools(a.Tools), a.Policy.check(a.Tools), a.Limits.check(), checkPrices(a.Prices))
}

// Run gives the model a task and works until it is done or a limit is reached.
// A later Run adds to the same history with fresh budgets, however the one
// before it ended. Without input it goes on with the task in hand.
//
// The error is not nil exactly when the stop reason is [Errored].
func (c *Conversation) Run(ctx context.Context, input ...Part) (Result, error) {
	if len(input) == 0 && c.done != nil {
		return *c.done, nil
	}
	if limit := c.agent.Limits.Time; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, &stop{TimedOut, fmt.Sprintf("The time limit of %v ran out.", limit)})
		defer cancel()
	}
	err := c.begin(ctx, input)
	for err == nil {
		err = c.turn(ctx)
	}
	return c.end(ctx, err)
}

func (c *Conversation) begin(ctx context.Context, input []Part) error {
	c.repeats, c.journal.err, c.done = repeats{}, nil, nil
	c.screen.markStale()
	if len(input) == 0 && len(c.history.items)+len(c.outbox) == 0 {
		return errors.New("there is no task")
	}
	c.reopen()
	if len(input) > 0 {
		c.budget.spent, c.mustCall = spent{}, true
		c.post(Item{Parts: c.sanitize.parts(input, maxMessage), FromUser: true})
	}
	if err := c.save(); err != nil {
		return err
	}
	return c.dispatch(ctx)
}

// turn asks the model once and deals with its reply.
func (c *Conversation) turn(ctx context.Context) error {
	if err := c.budget.check(); err != nil {
		return err
	}
	if _, err := c.readInbox(ctx); err != nil {
		return err
	}
	if err := c.refresh(ctx); err != nil {
		return err
	}
	c.history.add(c.outbox...)
	c.outbox = nil
	c.history.compact()

	reply, err := c.ask(ctx)
	if err != nil {
		return err
	}
	if reply.Stop != "" {
		return &stop{reply.Stop, reply.Why}
	}
	c.accept(reply)
	if len(c.open) == 0 && !reply.Unfinished {
		if err := c.conclude(ctx, reply); err != nil {
			return err
		}
	}
	if err := c.dispatch(ctx); err != nil {
		return err
	}
	advice, err := c.repeats.endTurn(c.agent.Limits.Repeats)
	if advice != "" {
		c.note(advice)
	}
	return err
}

// conclude ends the task with the model's answer, unless there is more to do.
func (c *Conversation) conclude(ctx context.Context, reply Reply) error {
	if policy := c.policy(); policy.Choice == ChoiceRequired {
		c.note(policy.reminder())
		return nil
	}
	arrived, err := c.readInbox(ctx)
	if err != nil || arrived || len(c.outbox) > 0 {
		return err
	}
	return &stop{Completed, answerOf(reply.Items)}
}

func answerOf(items []Item) string {
	var answer Output
	for _, item := range items {
		if item.Said != nil && item.Said.Kind == Answer {
			answer.Parts = append(answer.Parts, Text(item.Said.Text))
		}
	}
	return answer.Text()
}

// end answers the calls that are still open, so that the history takes new input.
func (c *Conversation) end(ctx context.Context, err error) (Result, error) {
	why := stopFor(ctx, err)
	c.closeTurn(fmt.Sprintf("Not run: the run stopped first (%s).", why.reason))

	result := c.result(why)
	if why.reason == Completed || why.reason == GaveUp {
		c.done = &result
	}
	if failure := c.save(); failure != nil && why.reason != Errored {
		err, result = failure, c.result(&stop{Errored, failure.Error()})
	}
	if result.StopReason != Errored {
		return result, nil
	}
	return result, secret.WithMessage(err, result.Text) // a service may have repeated the key
}

func (c *Conversation) result(why *stop) Result {
	spent := c.budget.spent
	return Result{
		StopReason: why.reason, Text: c.sanitize.text(why.text), Mode: modeOf(c.agent.Simulate),
		Turns: spent.Turns, ToolCalls: spent.ToolCalls, Usage: spent.Usage, Cost: c.budget.cost(),
	}
}

// readInbox waits out a pause, and reports whether anything had arrived.
func (c *Conversation) readInbox(ctx context.Context) (bool, error) {
	if c.env.Inbox == nil {
		return false, ctx.Err()
	}
	mail, err := c.env.Inbox.Take(ctx)
	if mail.ScreenChanged {
		c.screen.markStale()
		c.dropActions("Not executed: the screen changed after this was planned.")
		c.note(tookOver)
	}
	for _, message := range mail.Messages {
		c.repeats.counts = nil // a person may well ask for the same again
		c.post(Item{Parts: c.sanitize.parts([]Part{Text(message)}, maxMessage), FromUser: true})
	}
	return mail.ScreenChanged || len(mail.Messages) > 0, cmp.Or(err, ctx.Err())
}

// note tells the model something in the next request.
func (c *Conversation) note(text string) {
	c.post(Item{Parts: c.sanitize.parts([]Part{Text(text)}, maxOutput)})
}

func (c *Conversation) post(message Item) {
	message.Turn = c.turns
	c.outbox = append(c.outbox, message)
	c.journal.record(Told{Text: Output{Parts: message.Parts}.Text(), FromUser: message.FromUser})
}
