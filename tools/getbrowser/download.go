package main

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

const (
	product     = "chrome-headless-shell"
	maxDownload = 1 << 30
	barWidth    = 30
)

// platforms gives Chrome for Testing's name for each GOOS/GOARCH.
var platforms = map[string]string{
	"linux/amd64":  "linux64",
	"linux/arm64":  "linux-arm64",
	"darwin/amd64": "mac-x64",
	"darwin/arm64": "mac-arm64",
}

// download puts the stable headless shell for a system such as "linux/amd64" into dir.
// It appears there whole or not at all.
func download(ctx context.Context, releasesURL, system, dir string, out io.Writer) error {
	url, err := stableURL(ctx, releasesURL, system)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(dir, "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	fmt.Fprintln(out, "Downloading", url)
	archive := filepath.Join(work, "download.zip")
	if err := save(ctx, url, archive, out); err != nil {
		return fmt.Errorf("download %s: %w", url, err)
	}
	if err := unzip(archive, work); err != nil {
		return fmt.Errorf("unpack %s: %w", url, err)
	}
	folder := product + "-" + platforms[system]
	if err := os.RemoveAll(filepath.Join(dir, folder)); err != nil {
		return err
	}
	return os.Rename(filepath.Join(work, folder), filepath.Join(dir, folder))
}

func stableURL(ctx context.Context, releasesURL, system string) (string, error) {
	var releases struct {
		Channels map[string]struct {
			Downloads map[string][]struct{ Platform, URL string }
		}
	}
	err := get(ctx, releasesURL, func(body io.Reader, _ int64) error { return json.NewDecoder(body).Decode(&releases) })
	if err != nil {
		return "", fmt.Errorf("read Chrome for Testing's list of releases: %w", err)
	}
	for _, build := range releases.Channels["Stable"].Downloads[product] {
		if build.Platform == platforms[system] {
			return build.URL, nil
		}
	}
	return "", fmt.Errorf("there is no Chrome for Testing for %s", system)
}

func get(ctx context.Context, url string, read func(body io.Reader, size int64) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return read(http.MaxBytesReader(nil, response.Body, maxDownload), response.ContentLength)
}

func save(ctx context.Context, url, path string, out io.Writer) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return get(ctx, url, func(body io.Reader, size int64) error {
		defer fmt.Fprintln(out)
		_, err := io.Copy(file, io.TeeReader(body, &progress{out: out, total: size}))
		return err
	})
}

func unzip(archive, dir string) error {
	files, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer files.Close()
	return os.CopyFS(dir, files)
}

// progress draws a bar for the bytes written to it. The total is negative when it is not known.
type progress struct {
	out         io.Writer
	done, total int64
	shown       string
}

func (p *progress) Write(data []byte) (int, error) {
	p.done += int64(len(data))
	line := fmt.Sprintf("%d MB", p.done>>20)
	if p.total > 0 {
		filled := strings.Repeat("=", int(p.done*barWidth/p.total))
		line = fmt.Sprintf("[%-*s] %3d%% of %d MB", barWidth, filled, p.done*100/p.total, p.total>>20)
	}
	if line != p.shown {
		p.shown = line
		fmt.Fprint(p.out, "\r", line)
	}
	return len(data), nil
}
