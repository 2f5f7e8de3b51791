package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/screenshot"
	"github.com/pillion-dev/pillion/web/ui"
)

// A trace from a zip may hold any picture; a thumbnail is made only of one that a display could give.
const maxImageBytes, maxImagePixels = 64 << 20, 8192 * 8192

var imageParameters = []parameter{
	{"width", "integer", "Scale it down to this width (16 to 640), as a JPEG."},
	{"key", "string", "The session's image_key, in place of the token."},
}

func (s *Server) openFile(r *http.Request, folder string) (*os.File, error) {
	stored, err := s.stored(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	file, err := stored.Open(folder, r.PathValue("name"))
	if err != nil {
		return nil, problemf(http.StatusNotFound, "the session's %s have no file %.100q", folder, r.PathValue("name"))
	}
	return file, nil
}

func (s *Server) image(w http.ResponseWriter, r *http.Request) error {
	width, err := queryInt(r, "width", 0, 16, 640)
	if err != nil {
		return err
	}
	file, err := s.openFile(r, trace.ImagesDir)
	if err != nil {
		return err
	}
	defer file.Close()
	content, media := io.ReadSeeker(file), "image/png"
	if width > 0 {
		jpeg, err := s.thumbnail(r, file, width)
		if err != nil {
			return err
		}
		content, media = bytes.NewReader(jpeg), "image/jpeg"
	}
	w.Header().Set("Content-Type", media)
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	http.ServeContent(w, r, "", time.Time{}, content)
	return nil
}

func (s *Server) thumbnail(r *http.Request, file io.Reader, width int) ([]byte, error) {
	select {
	case s.scaling <- struct{}{}:
		defer func() { <-s.scaling }()
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	data, err := io.ReadAll(io.LimitReader(file, maxImageBytes))
	if err != nil {
		return nil, err
	}
	frame, err := screenshot.FromPNG(data)
	if err != nil || frame.Width*frame.Height > maxImagePixels {
		return nil, problemf(http.StatusUnprocessableEntity, "the file is not a screenshot")
	}
	return frame.JPEG(width)
}

type downloadList struct {
	Downloads []trace.Download `json:"downloads"`
}

func (s *Server) downloads(r *http.Request) (downloadList, error) {
	list := downloadList{Downloads: []trace.Download{}}
	stored, err := s.stored(r.PathValue("id"))
	if err != nil {
		return list, err
	}
	for event, err := range trace.Events(trace.Lines(stored.Dir, 0)) {
		if err != nil {
			return list, err
		}
		if download, ok := event.Body.(trace.Download); ok {
			list.Downloads = append(list.Downloads, download)
		}
	}
	return list, nil
}

// asAttachment has a browser save the answer and never show it: a download is the app's, and may be a page.
func asAttachment(h http.Header, media, name string) {
	h.Set("Content-Type", media)
	h.Set("Content-Disposition", cmp.Or(mime.FormatMediaType("attachment", map[string]string{"filename": name}), "attachment"))
	h.Set("Content-Security-Policy", contentPolicy+"; sandbox")
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) error {
	file, err := s.openFile(r, trace.DownloadsDir)
	if err != nil {
		return err
	}
	defer file.Close()
	asAttachment(w.Header(), "application/octet-stream", r.PathValue("name"))
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func (s *Server) zip(w http.ResponseWriter, r *http.Request) error {
	stored, err := s.stored(r.PathValue("id"))
	if err != nil {
		return err
	}
	asAttachment(w.Header(), "application/zip", stored.ID+".zip")
	if err := stored.WriteZip(w); err != nil {
		s.config.Logger.Warn("a zip was cut short", "id", stored.ID, "error", err)
		panic(http.ErrAbortHandler) // the status has been sent; only a broken connection can still tell the client
	}
	return nil
}

// fallback serves the dashboard's files, and explains every request that no route takes.
func (s *Server) fallback(w http.ResponseWriter, r *http.Request) error {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	if data, err := fs.ReadFile(ui.Files(), name); err == nil && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(data)))
		http.ServeContent(w, r, path.Base(name), time.Time{}, bytes.NewReader(data))
		return nil
	}
	if err := s.admit(r, withToken); err != nil {
		return err
	}
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return problemf(http.StatusNotFound, "there is no route %.100q: /openapi.json lists them", r.URL.Path)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return problemf(http.StatusMethodNotAllowed, "this route takes %s, not %.20s", strings.Join(allowed, " or "), r.Method)
}
