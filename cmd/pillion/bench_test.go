package main

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func benchServer(b *testing.B) *process {
	inScratch(b)
	p := spawn(b, "serve", "--addr", "127.0.0.1:0", "--url", st.NewApp(b).URL)
	b.Cleanup(func() { _ = p.stop(os.Interrupt) })
	p.link(b)
	return p
}

// BenchmarkNewSession times POST /v1/sessions and the first screenshot.
func BenchmarkNewSession(b *testing.B) {
	p := benchServer(b)
	var times []time.Duration
	for b.Loop() {
		for range 15 {
			time.Sleep(400 * time.Millisecond) // as between two tests; the next blank window is made meanwhile
			start := time.Now()
			path := openSession(b, p, "{}")
			request(b, p, "POST", path+"/actions", "{}")
			times = append(times, time.Since(start))
			request(b, p, "DELETE", path, "")
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
}

// BenchmarkMemory reads the resident size of pillion's own process after 20 sessions have each done 20 steps at once.
func BenchmarkMemory(b *testing.B) {
	p := benchServer(b)
	var paths []string
	for range 20 {
		paths = append(paths, openSession(b, p, "{}"))
	}
	for b.Loop() {
		var clients sync.WaitGroup
		for _, path := range paths {
			clients.Go(func() {
				for range 20 {
					if status, answer := request(b, p, "POST", path+"/actions", `{"actions": [{"type": "click", "x": 100, "y": 25}]}`); status != 200 {
						b.Errorf("%d: %s", status, answer)
					}
				}
			})
		}
		clients.Wait()
	}
	_, metrics := request(b, p, "GET", "/metrics", "")
	resident := regexp.MustCompile(`(?m)^process_resident_memory_bytes (\S+)`).FindSubmatch(metrics)[1]
	b.ReportMetric(st.Must(strconv.ParseFloat(string(resident), 64))/(1<<20), "MB")
}
