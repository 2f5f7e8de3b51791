package pillion

import (
	"context"
	"errors"

	"github.com/pillion-dev/pillion/e2e"
)

// Test runs a suite of test files, and writes its reports to the output folder.
//
// Failed tests are no error: see the report's verdict. Once every file has been found right there is a report, even with an error.
func (p *Pillion) Test(ctx context.Context, options e2e.Options) (*e2e.Report, error) {
	if p.config.Simulate {
		return nil, invalid(errors.New("tests cannot be simulated: leave out --simulate"))
	}
	if err := checkOut(p.config.Out); err != nil {
		return nil, err
	}
	report, err := p.tests.Run(ctx, options)
	return report, p.secrets.RedactError(err)
}

// ListTests checks the test files, and returns the tests that [Pillion.Test] would run.
func (p *Pillion) ListTests(options e2e.Options) ([]e2e.Listing, error) { return p.tests.List(options) }

// link opens a session in the dashboard. It is empty if there is none.
func (p *Pillion) link(id string) string {
	if servers := p.listening(); len(servers) > 0 {
		return servers[0].Link(id)
	}
	return ""
}

// resolveTestPaths starts the paths that a config file gives from its folder.
func (c *Config) resolveTestPaths(inFile e2e.Options) {
	for i, path := range inFile.Paths {
		c.Test.Paths[i] = c.resolve(path)
	}
	if inFile.JUnit != "" {
		c.Test.JUnit = c.resolve(inFile.JUnit)
	}
}
