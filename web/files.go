package web

import (
	"bytes"
	"cmp"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"os"
	"time"

	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/screenshot"
)

// A trace from a zip may hold any picture; a thumbnail is made only of one that a display could give.
const maxImageBytes, maxImagePixels = 64 << 20, 8192 * 8192

const (
	minThumbnail, maxThumbnail = 16, 640
	// thumbnailsAtOnce leaves the cores to the sessions when a long list asks for all its pictures.
	thumbnailsAtOnce = 2
)

var imageParameters = []parameter{
	{"width", "integer", "Scale it down to this width (16 to 640), as a JPEG."},
	{"key", "string", "The session's image_key, in place of the token."},
}

// traceFiles serves the files of traces.
type traceFiles struct {
	sessions *registry
	scaling  chan struct{} // bounds the thumbnails that are made at once
	log      *slog.Logger
}

func (f traceFiles) openFile(r *http.Request, folder string) (*os.File, error) {
	stored, err := f.sessions.stored(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	file, err := stored.Open(folder, r.PathValue("name"))
	if err != nil {
		return nil, problemf(http.StatusNotFound, "the session's %s have no file %.100q", folder, r.PathValue("name"))
	}
	return file, nil
}

func (f traceFiles) image(w http.ResponseWriter, r *http.Request) error {
	width, err := queryInt(r, "width", 0, minThumbnail, maxThumbnail)
	if err != nil {
		return err
	}
	file, err := f.openFile(r, trace.ImagesDir)
	if err != nil {
		return err
	}
	defer file.Close()
	content, media := io.ReadSeeker(file), "image/png"
	if width > 0 {
		jpeg, err := f.thumbnail(r, file, width)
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

func (f traceFiles) thumbnail(r *http.Request, file io.Reader, width int) ([]byte, error) {
	select {
	case f.scaling <- struct{}{}:
		defer func() { <-f.scaling }()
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

func (f traceFiles) downloads(r *http.Request) (downloadList, error) {
	list := downloadList{Downloads: []trace.Download{}}
	stored, err := f.sessions.stored(r.PathValue("id"))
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

func (f traceFiles) download(w http.ResponseWriter, r *http.Request) error {
	file, err := f.openFile(r, trace.DownloadsDir)
	if err != nil {
		return err
	}
	defer file.Close()
	asAttachment(w.Header(), "application/octet-stream", r.PathValue("name"))
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func (f traceFiles) zip(w http.ResponseWriter, r *http.Request) error {
	stored, err := f.sessions.stored(r.PathValue("id"))
	if err != nil {
		return err
	}
	asAttachment(w.Header(), "application/zip", stored.ID+".zip")
	if err := stored.WriteZip(w); err != nil {
		f.log.Warn("a zip was cut short", "id", stored.ID, "error", err)
		panic(http.ErrAbortHandler) // the status has been sent; only a broken connection can still tell the client
	}
	return nil
}
