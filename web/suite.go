package web

import (
	"net/http"
	"strconv"

	"github.com/pillion-dev/pillion/internal/suite"
)

// suiteAPI answers the routes that show and steer `pillion test --watch`.
type suiteAPI struct {
	control suite.Control // nil if this process runs no tests
	guard   guard
}

func (a suiteAPI) routes() []route {
	const oneTest = "/v1/suite/tests/{test}"
	return []route{
		on("GET /v1/suite", "suite", plain(a.progress), "The progress of `pillion test --watch`; 404 without a suite."),
		on("POST "+oneTest+"/run", "runTestAgain", a.command(suite.Control.RunAgain), "Starts a finished test again. Tests count from 0."),
		on("POST "+oneTest+"/stop", "stopTest", a.command(suite.Control.Stop), "Stops a running test. Its after steps still run."),
		on("GET "+oneTest+"/review", "reviewTest", plain(a.review), "How a healed or changed test's recording would change."),
		on("POST "+oneTest+"/accept", "acceptTest", a.command(suite.Control.Accept), "Takes that change into the recording."),
	}
}

var errNoSuite = problemf(http.StatusNotFound, "no suite is running here")

func (a suiteAPI) progress(*http.Request) (suite.Progress, error) {
	if a.control == nil {
		return suite.Progress{}, errNoSuite
	}
	return a.control.Progress()
}

func (a suiteAPI) test(r *http.Request) (int, error) {
	test, err := strconv.Atoi(r.PathValue("test"))
	switch {
	case a.control == nil:
		return 0, errNoSuite
	case err != nil:
		return 0, problemf(http.StatusNotFound, "%.40q is not a test: give its place in /v1/suite, from 0", r.PathValue("test"))
	}
	return test, nil
}

// command does something to one test, and answers with the progress after that.
func (a suiteAPI) command(do func(suite.Control, int) error) endpoint {
	return plain(func(r *http.Request) (suite.Progress, error) {
		test, err := a.test(r)
		if err == nil {
			err = do(a.control, test)
		}
		if err != nil {
			return suite.Progress{}, err
		}
		return a.control.Progress()
	})
}

func (a suiteAPI) review(r *http.Request) (suite.Review, error) {
	test, err := a.test(r)
	if err != nil {
		return suite.Review{}, err
	}
	review, err := a.control.Review(test)
	for _, step := range review.Steps {
		for i, picture := range step.Pictures {
			step.Pictures[i].ImageKey = a.guard.imageKey(picture.Session)
		}
	}
	return review, err
}
