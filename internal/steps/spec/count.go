package spec

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

// A Count is a number of elements, or bounds on it.
type Count struct {
	Exactly *Number `yaml:"exactly,short" doc:"This many."`
	AtLeast *Number `yaml:"at_least" doc:"This many or more."`
	AtMost  *Number `yaml:"at_most" doc:"This many or fewer."`
}

// A Number is a whole number that may be written as a name, such as ${rows}.
type Number int

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Number) UnmarshalText(text []byte) error {
	if placeholder.In(string(text)) {
		*n = 1 // it is read again once it is filled in
		return nil
	}
	number, err := strconv.Atoi(string(text))
	if err != nil {
		return errors.New("expected a whole number")
	}
	*n = Number(number)
	return nil
}

// Fits reports whether a number is the one, or within the bounds.
func (c Count) Fits(found int) bool {
	n := Number(found)
	return n >= *cmp.Or(c.Exactly, c.AtLeast, &n) && n <= *cmp.Or(c.Exactly, c.AtMost, &n)
}

func (c Count) String() string {
	switch {
	case c.Exactly != nil:
		return strconv.Itoa(int(*c.Exactly))
	case c.AtMost == nil:
		return fmt.Sprintf("at least %d", *c.AtLeast)
	case c.AtLeast == nil:
		return fmt.Sprintf("at most %d", *c.AtMost)
	}
	return fmt.Sprintf("from %d to %d", *c.AtLeast, *c.AtMost)
}

func (c Count) check() error {
	least := *cmp.Or(c.Exactly, c.AtLeast, new(Number(0)))
	switch {
	case (c.Exactly == nil) == (c.AtLeast == nil && c.AtMost == nil):
		return errors.New("give a number, or at_least, at_most or both")
	case least < 0 || c.AtMost != nil && *c.AtMost < 0:
		return errors.New("a count cannot be negative")
	case !c.Fits(int(least)):
		return errors.New("at_most is less than at_least")
	case c.Exactly == nil && c.AtMost == nil && least == 0:
		return errors.New("at_least: 0 holds on any page, so it checks nothing")
	}
	return nil
}
