package trace_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t testing.TB, root string, bodies ...trace.Body) *trace.Writer {
	w := must(trace.Create(root, trace.SessionStarted{Source: "api"}, nil))
	t.Cleanup(func() { w.Close() })
	for _, body := range bodies {
		must(w.Append(body))
	}
	return w
}

func collect(lines iter.Seq2[trace.Line, error]) (events []trace.Event) {
	for e, err := range trace.Events(lines) {
		events = append(events, must(e, err))
	}
	return events
}

func TestEveryTypeSurvivesTheFile(t *testing.T) {
	root := t.TempDir()
	for name, typ := range trace.Types {
		w := must(trace.Create(root, trace.SessionStarted{}, nil))
		defer w.Close()
		body := reflect.Zero(typ).Interface()
		seq := must(w.Append(body))
		if got := collect(trace.Lines(w.Dir(), seq-1)); len(got) != 1 || got[0].Seq != seq || !cmp.Equal(got[0].Body, body) {
			t.Errorf("%s came back as %+v", name, got)
		}
	}
}

func TestNothingFollowsTheEnd(t *testing.T) {
	if _, err := create(t, t.TempDir(), trace.SessionEnded{}).Append(trace.Screenshot{}); !errors.Is(err, trace.ErrClosed) {
		t.Errorf("an event after the end: %v", err)
	}
}

func TestVersions(t *testing.T) {
	got := must(trace.Load("testdata/v1"))
	if got.Status != trace.Ended || got.Task != "Buy a mug" || got.Outcome != "completed" || got.Actions != 1 || *got.CostUSD != 0.25 || got.Seq != 8 {
		t.Errorf("version 1 reads as %+v", got.Summary)
	}
	dir := t.TempDir()
	newer := bytes.Replace(must(os.ReadFile("testdata/v1/events.jsonl")), []byte(`"version":1`), []byte(`"version":99`), 1)
	check(t, os.WriteFile(filepath.Join(dir, trace.EventsFile), newer, 0o644))
	if _, err := trace.Load(dir); err == nil || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("a newer trace: %v", err)
	}
}

func TestATornLineLosesNothingBeforeIt(t *testing.T) {
	whole, dir := must(os.ReadFile("testdata/v1/events.jsonl")), t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		kept := whole[:rapid.IntRange(bytes.IndexByte(whole, '\n')+1, len(whole)-1).Draw(t, "size")]
		must(0, os.WriteFile(filepath.Join(dir, trace.EventsFile), kept, 0o644))
		lines := bytes.Count(kept, []byte("\n"))
		if got := must(trace.Load(dir)); got.Seq != lines || got.Status != trace.Interrupted {
			t.Fatalf("%d whole lines read as %+v", lines, got.Summary)
		}
		must(0, must(trace.Reopen(dir, nil)).Close())
		if events := collect(trace.Lines(dir, lines)); len(events) != 1 || events[0].Seq != lines+1 {
			t.Fatalf("after reopening: %+v", events)
		}
	})
}

func TestSecretsLeaveTextButNotStructure(t *testing.T) {
	secrets := new(secret.Set)
	check(t, secrets.Add(secret.Secret{Name: "A", Value: "click"}))
	check(t, secrets.Add(secret.Secret{Name: "B", Value: `x"<1234`}))
	w := must(trace.Create(t.TempDir(), trace.SessionStarted{Name: `x"<1234`}, secrets))
	defer w.Close()
	must(w.Append(trace.ActionStarted{Action: actions.Action{Kind: actions.Click, Keys: []string{"a", "click"}}, Label: strings.Repeat("é", 1<<20)}))
	got := collect(trace.Lines(w.Dir(), 1))[0].Body.(trace.ActionStarted)
	if got.Action.Kind != actions.Click || got.Action.Keys[1] != "${A}" || len(got.Label) > 1<<19 || w.Summary().Name != "${B}" {
		t.Errorf("got %+v named %q", got.Action, w.Summary().Name)
	}
}

func TestFollowersMissNothing(t *testing.T) {
	const writers, each = 4, 200
	root := t.TempDir()
	w := create(t, root)
	fromDisk := must(trace.Load(w.Dir()))
	var readers, appends sync.WaitGroup
	for _, lines := range []iter.Seq2[trace.Line, error]{w.Follow(t.Context(), 0), fromDisk.Follow(t.Context(), 0)} {
		readers.Go(func() {
			events := collect(lines)
			for i, e := range events {
				if e.Seq != i+1 {
					t.Errorf("event %d has seq %d", i+1, e.Seq)
				}
			}
			if len(events) != 1+writers*each {
				t.Errorf("got %d events", len(events))
			}
		})
	}
	for range writers {
		appends.Go(func() {
			for i := range each {
				must(w.Append(trace.Console{Text: strings.Repeat("x", i*100)}))
			}
		})
	}
	appends.Wait()
	check(t, w.Close())
	readers.Wait()
}

func TestStoreTellsRunningFromInterrupted(t *testing.T) {
	root := t.TempDir()
	w := create(t, root, trace.StatusChanged{Status: trace.Running})
	store := trace.NewStore(root)
	if got, _ := store.Get(w.Summary().ID); got.Status != trace.Running {
		t.Errorf("with a writer: %s", got.Status)
	}
	if _, err := trace.Reopen(w.Dir(), nil); !errors.Is(err, trace.ErrInUse) {
		t.Errorf("a second writer: %v", err)
	}
	check(t, w.Close())
	if got := must(store.List()); got[0].Status != trace.Interrupted {
		t.Errorf("without one: %s", got[0].Status)
	}
	if _, found := store.Get("../" + filepath.Base(root)); found {
		t.Error("a path was taken for an id")
	}
}

func TestStoreLetsGoOfAClosedWriter(t *testing.T) {
	store := trace.NewStore(t.TempDir())
	w := must(trace.Create(store.Root(), trace.SessionStarted{}, nil))
	store.Track(w)
	id, held := w.Summary().ID, weak.Make(w)
	check(t, w.Close())
	if runtime.GC(); held.Value() != nil {
		t.Error("the writer, and with it the session's secrets, are still in memory")
	}
	if _, found := store.Get(id); !found {
		t.Error("the trace is lost")
	}
}

func TestCopiesAreToldApartByTheirFolders(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"before", "after"} {
		check(t, os.CopyFS(filepath.Join(root, name), os.DirFS("testdata/v1")))
		if got, found := trace.NewStore(root).Get(name); !found || got.ID != name {
			t.Errorf("%s is not found", name)
		}
	}
}

func TestPruneTakesOnlyWhatAServerMade(t *testing.T) {
	root := t.TempDir()
	served := bytes.Replace(must(os.ReadFile("testdata/v1/events.jsonl")), []byte(`"source":"run"`), []byte(`"source":"api"`), 1)
	for _, name := range []string{"run", "served", "annotated"} {
		check(t, os.CopyFS(filepath.Join(root, name), os.DirFS("testdata/v1")))
		if name != "run" {
			check(t, os.WriteFile(filepath.Join(root, name, trace.EventsFile), served, 0o644))
		}
	}
	check(t, os.WriteFile(filepath.Join(root, "annotated", "notes.txt"), nil, 0o644))
	check(t, os.Mkdir(filepath.Join(root, "report"), 0o755))
	create(t, root) // still running
	var ended []string
	for range 3 {
		w := create(t, root, trace.SessionEnded{})
		must(w.AddImage(make([]byte, 10_000)))
		check(t, w.Close())
		ended = append(ended, w.Summary().ID)
	}
	store := trace.NewStore(root)
	for _, c := range []struct {
		age     time.Duration
		bytes   int64
		removed []string
	}{{0, 0, nil}, {time.Hour, 0, []string{"served"}}, {0, 25_000, ended[:1]}} {
		if removed := must(store.Prune(c.age, c.bytes)); !slices.Equal(removed, c.removed) {
			t.Errorf("%+v: removed %q", c, removed)
		}
	}
	if left := must(os.ReadDir(root)); len(left) != 6 {
		t.Errorf("left are %v", left)
	}
}

func TestZipHoldsTheTraceAndNothingPrivate(t *testing.T) {
	w := create(t, t.TempDir())
	image := must(w.AddImage([]byte("png")))
	if again := must(w.AddImage([]byte("png"))); again != image {
		t.Errorf("the same image is both %s and %s", image, again)
	}
	check(t, os.WriteFile(filepath.Join(w.Dir(), "resume.json"), []byte("cookies"), 0o600))
	var archive bytes.Buffer
	check(t, must(trace.Load(w.Dir())).WriteZip(&archive))
	if files := must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))).File; len(files) != 2 {
		t.Errorf("the zip has %d files", len(files))
	}
	path, dir := filepath.Join(t.TempDir(), "t.zip"), t.TempDir()
	check(t, os.WriteFile(path, archive.Bytes(), 0o644))
	check(t, trace.Unzip(path, dir))
	unzipped, found := trace.NewStore(dir).Get(w.Summary().ID)
	if !found {
		t.Fatal("the zip's trace is not found")
	}
	check(t, must(unzipped.Open(trace.ImagesDir, image)).Close())
	if _, err := unzipped.Open(trace.ImagesDir, "../"+trace.EventsFile); err == nil {
		t.Error("a name led out of the images folder")
	}
}

// BenchmarkStep is what the trace adds to one step: three events and a new screenshot.
func BenchmarkStep(b *testing.B) {
	secrets := new(secret.Set)
	secrets.Hide("KEY", "sk-0123456789abcdef")
	w := must(trace.Create(b.TempDir(), trace.SessionStarted{}, secrets))
	defer w.Close()
	png := make([]byte, 100<<10)
	for b.Loop() {
		seq := must(w.Append(trace.ActionStarted{Action: actions.Action{Kind: actions.Click, At: &actions.Point{}}, Label: "click (0, 0)"}))
		must(w.Append(trace.ActionEnded{Start: seq}))
		png[0], png[1], png[2] = byte(seq), byte(seq>>8), byte(seq>>16)
		must(w.Append(trace.Screenshot{Image: must(w.AddImage(png)), URL: "http://localhost:3000/orders"}))
	}
}

// BenchmarkList lists 10,000 stored sessions, for the first time and again.
func BenchmarkList(b *testing.B) {
	root := b.TempDir()
	for range 10_000 {
		check(b, create(b, root, trace.TaskStarted{Task: "Buy a blue mug"}, trace.SessionEnded{}).Close())
	}
	store := trace.NewStore(root)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			store = trace.NewStore(root)
			must(store.List())
		}
	})
	b.Run("again", func(b *testing.B) {
		for b.Loop() {
			must(store.List())
		}
	})
}
