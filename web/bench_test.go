package web_test

import (
	"bytes"
	"image/color"
	"image/jpeg"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func percentile(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return times[(len(times)-1)*p/100].Seconds() * 1000
}

// BenchmarkEventToViewer times an event from before it is written until a websocket client has read it.
func BenchmarkEventToViewer(b *testing.B) {
	r := newRig(b, nil)
	path := r.open(nil)
	live, viewer := r.session(path), r.watch(path, "frames=off")
	var times []time.Duration
	for b.Loop() {
		for range 1000 {
			start := time.Now()
			live.Record(trace.Message{Text: "Use the blue one instead."})
			viewer.until("message")
			times = append(times, time.Since(start))
		}
	}
	b.ReportMetric(percentile(times, 99), "p99-ms")
}

// BenchmarkLivePicture watches a page that paints its clock, and reads each frame's age from its pixels.
func BenchmarkLivePicture(b *testing.B) {
	r := newRig(b, nil)
	viewer := r.watch(r.open(object{"url": r.app.URL + "/?animate", "display": "1280x800"}), "events=off")
	viewer.until("frame")
	var frames [][]byte
	var arrivals []time.Time
	for b.Loop() {
		for range 100 {
			frames, arrivals = append(frames, st.Must(viewer.next())), append(arrivals, time.Now())
		}
	}
	var ages []time.Duration
	for i, frame := range frames {
		picture, painted := st.Must(jpeg.Decode(bytes.NewReader(frame))), uint16(0)
		for bit := range 16 {
			painted |= uint16(color.GrayModel.Convert(picture.At(410+20*bit, 50)).(color.Gray).Y>>7) << bit
		}
		ages = append(ages, time.Duration(uint16(arrivals[i].UnixMilli())-painted)*time.Millisecond)
	}
	b.ReportMetric(float64(len(frames))/b.Elapsed().Seconds(), "frames/s")
	b.ReportMetric(percentile(ages, 50), "median-ms-behind")
	b.ReportMetric(percentile(ages, 99), "p99-ms-behind")
}

// BenchmarkFiftyViewers compares a step that 50 viewers watch, one of them stalled, with one that a single viewer
// watches. All take events and full frames. The two take turns, so that noise hits both alike.
func BenchmarkFiftyViewers(b *testing.B) {
	r := newRig(b, nil)
	paths := []string{r.open(object{"display": "1280x800"}), r.open(object{"display": "1280x800"})}
	var readers sync.WaitGroup
	b.Cleanup(readers.Wait)
	r.watch(paths[1], "")
	for range 100 { // fills the stalled viewer's buffers
		r.session(paths[1]).Record(trace.Note{Text: strings.Repeat("x", 200<<10)})
	}
	for i := range 50 {
		viewer := r.watch(paths[min(i, 1)], "after=100")
		readers.Go(func() {
			for err := error(nil); err == nil; {
				_, _, err = viewer.NextReader()
			}
		})
	}
	var times [2][]time.Duration
	for b.Loop() {
		for range 30 {
			for i, path := range paths {
				start := time.Now()
				r.send("POST", path+"/actions", object{"actions": []actions.Action{st.ClickAdd}})
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	b.ReportMetric(percentile(times[0], 50), "ms-with-1")
	b.ReportMetric(percentile(times[1], 50), "ms-with-50")
	b.ReportMetric(percentile(times[1], 50)/percentile(times[0], 50), "ratio")
}
