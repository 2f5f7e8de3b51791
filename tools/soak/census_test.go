//go:build soak && linux

package soak

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A process is one that this program started, or that one of those did.
type process struct {
	pid int
	// kind is "pillion", "browser", "renderer", another of Chrome's types, or "sh".
	kind string
}

var chromeType = regexp.MustCompile(`--type=([\w-]+)`)

// descendants leaves out zombies, which an init would reap.
func descendants() (found []process) {
	children := map[int][]int{}
	for _, path := range must(filepath.Glob("/proc/[0-9]*")) {
		stat, _ := os.ReadFile(path + "/stat") // it may have just ended
		fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
		if len(fields) > 1 && fields[0] != "Z" {
			parent := must(strconv.Atoi(fields[1]))
			children[parent] = append(children[parent], must(strconv.Atoi(filepath.Base(path))))
		}
	}
	for queue := slices.Clone(children[os.Getpid()]); len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		found = append(found, process{queue[0], kindOf(queue[0])})
	}
	return found
}

func kindOf(pid int) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	switch line, match := string(data), chromeType.FindSubmatch(data); {
	case match != nil:
		return string(match[1])
	case strings.HasPrefix(line, binary):
		return "pillion"
	case strings.Contains(line, "--remote-debugging-pipe") && !strings.HasPrefix(line, "/bin/sh"):
		return "browser"
	}
	return "sh"
}

func ofKind(kind string) []process {
	return slices.DeleteFunc(descendants(), func(p process) bool { return p.kind != kind })
}

// megabytes reads a line of a process's status: RssAnon is what it holds for itself, and VmHWM its peak.
func megabytes(pid int, name string) (size float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), name+":")
	_, _ = fmt.Sscan(rest, &size) // 0 for one that has ended
	return size / 1024
}

// A census counts what a leak would add to.
type census struct{ goroutines, descriptors, processes, tempFiles int }

func (s *server) census() census {
	files, _ := sizeOf(s.temp)
	return census{s.metric("go_goroutines"), s.metric("process_open_fds"), len(descendants()), files}
}

func (c census) within(start census) bool {
	return c.goroutines <= start.goroutines && c.descriptors <= start.descriptors && c.processes <= start.processes && c.tempFiles <= start.tempFiles
}

func memory() (pillion, chrome float64) {
	for _, p := range descendants() {
		if size := megabytes(p.pid, "RssAnon"); p.kind == "pillion" {
			pillion += size
		} else {
			chrome += size
		}
	}
	return pillion, chrome
}

// watchMemory samples until the function that it returns is called, which gives the peaks.
func watchMemory() func() (pillion, chrome float64) {
	var pillion, chrome float64
	stop := make(chan struct{})
	go func() {
		for {
			select {
			case stop <- struct{}{}:
				return
			case <-time.After(100 * time.Millisecond):
				p, c := memory()
				pillion, chrome = max(pillion, p), max(chrome, c)
			}
		}
	}()
	return func() (float64, float64) {
		<-stop
		return pillion, chrome
	}
}

func sizeOf(dir string) (files int, bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error { // files come and go
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			files, bytes = files+1, bytes+info.Size()
		}
		return nil
	})
	return files, bytes
}

func load() string { return "load " + strings.Fields(string(must(os.ReadFile("/proc/loadavg"))))[0] }
