package web

import (
	"net/http"
	"strconv"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/editor"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// editorAPI answers the dashboard's editor. Its routes have no names: they change with the dashboard, and are not described.
type editorAPI struct{ sessions *registry }

func (a editorAPI) routes() []route {
	const path = oneSession + "/editor"
	return []route{
		on("GET "+path, "", plain(a.state), ""),
		on("PUT "+path+"/recording", "", withBody(http.StatusOK, a.setRecording), ""),
		on("POST "+path+"/point", "", withBody(http.StatusOK, a.point), ""),
		on("POST "+path+"/try", "", withBody(http.StatusOK, a.try), ""),
		on("POST "+path+"/save", "", plain(a.save), ""),
		on("POST "+path+"/steps", "", withBody(http.StatusOK, a.add), ""),
		on("PUT "+path+"/steps/{step}", "", withBody(http.StatusOK, a.replace), ""),
		on("DELETE "+path+"/steps/{step}", "", plain(a.delete), ""),
		on("POST "+path+"/steps/{step}/try", "", plain(a.tryStep), ""),
	}
}

type stepRequest struct {
	Text string `json:"text"`
	// Try runs a new step before it is added.
	Try bool `json:"try"`
}

type recordingRequest struct {
	On bool `json:"on"`
}

func (a editorAPI) find(r *http.Request) (*editor.Editor, error) {
	if e := a.sessions.editorOf(r.PathValue("id")); e != nil {
		return e, nil
	}
	return nil, problemf(http.StatusConflict, "no test file is open in this session: `pillion record` and `pillion test --hold` open one")
}

// stepOf returns a step's id. Zero is that of no step.
func stepOf(r *http.Request) int {
	id, _ := strconv.Atoi(r.PathValue("step"))
	return id
}

// change does something to the editor, and returns its state after that.
func (a editorAPI) change(r *http.Request, do func(*editor.Editor) error) (editor.State, error) {
	e, err := a.find(r)
	if err == nil {
		err = do(e)
	}
	if err != nil {
		return editor.State{}, err
	}
	return e.State(r.Context()), nil
}

func (a editorAPI) state(r *http.Request) (editor.State, error) {
	return a.change(r, func(*editor.Editor) error { return nil })
}

func (a editorAPI) setRecording(r *http.Request, request recordingRequest) (editor.State, error) {
	return a.change(r, func(e *editor.Editor) error {
		e.SetRecording(request.On)
		return nil
	})
}

func (a editorAPI) save(r *http.Request) (editor.State, error) {
	return a.change(r, func(e *editor.Editor) error { return e.Save(r.Context()) })
}

func (a editorAPI) add(r *http.Request, step stepRequest) (editor.State, error) {
	return a.change(r, func(e *editor.Editor) (err error) {
		var tried verdict.Step
		if step.Try {
			tried, err = e.Try(r.Context(), step.Text)
		}
		if err != nil {
			return err
		}
		return e.Add(step.Text, tried.Status)
	})
}

func (a editorAPI) replace(r *http.Request, step stepRequest) (editor.State, error) {
	return a.change(r, func(e *editor.Editor) error { return e.Replace(stepOf(r), step.Text) })
}

func (a editorAPI) delete(r *http.Request) (editor.State, error) {
	return a.change(r, func(e *editor.Editor) error { return e.Delete(stepOf(r)) })
}

func (a editorAPI) try(r *http.Request, step stepRequest) (verdict.Step, error) {
	e, err := a.find(r)
	if err != nil {
		return verdict.Step{}, err
	}
	return e.Try(r.Context(), step.Text)
}

func (a editorAPI) tryStep(r *http.Request) (verdict.Step, error) {
	e, err := a.find(r)
	if err != nil {
		return verdict.Step{}, err
	}
	return e.TryStep(r.Context(), stepOf(r))
}

func (a editorAPI) point(r *http.Request, at actions.Point) (editor.Pointed, error) {
	e, err := a.find(r)
	if err != nil {
		return editor.Pointed{}, err
	}
	return e.Point(r.Context(), at)
}
