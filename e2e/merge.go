package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/trace"
)

// Merge joins the reports of a suite's shards, which lie in or below the given folders, into one in out.
// The traces of tests that did not simply pass, and the healed recordings, are copied there.
// If a shard is missing, the report says so and its verdict is not Passed.
func Merge(folders []string, out string, o Options) (*Report, error) {
	shards, homes, err := readShards(folders)
	if err != nil {
		return nil, invalid(err)
	}
	if _, err := report.Merge(shards); err != nil {
		return nil, invalid(err)
	}
	for i, shard := range shards {
		if err := gather(shard, homes[i], out); err != nil {
			return nil, err
		}
	}
	merged, _ := report.Merge(shards) // as above, with the new paths
	return publish(merged, report.Output{Dir: out}, o)
}

func readShards(folders []string) (shards []*report.Suite, homes []string, err error) {
	seen := map[string]bool{}
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case errors.Is(err, fs.ErrNotExist) && path == folder:
				return fmt.Errorf("there is no folder %s: name the output folders of runs with --shard", folder)
			case err != nil:
				return err
			case entry.IsDir() && entry.Name() == trace.DownloadsDir && path != folder:
				return filepath.SkipDir
			case entry.IsDir() || !report.IsJSON(entry.Name()) && path != folder || seen[path]:
				return nil
			}
			seen[path] = true
			suite, err := report.Read(path)
			if err == nil && suite.Shard != nil { // what is not a shard is an earlier merge
				shards, homes = append(shards, suite), append(homes, filepath.Dir(path))
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	if len(shards) == 0 {
		return nil, nil, errors.New("there is no report.json of a shard there: name the output folders of runs with --shard")
	}
	return shards, homes, nil
}

// gather copies what the merged report needs of a shard, and points to the rest where it lies.
func gather(shard *report.Suite, home, out string) error {
	from, errFrom := filepath.Abs(home)
	to, errTo := filepath.Abs(out)
	back, err := filepath.Rel(to, from)
	if err := errors.Join(errFrom, errTo, err); err != nil || from == to {
		return cmp.Or(err, invalid(fmt.Errorf("%s holds a shard's own report: give --out another folder", out)))
	}
	folders := []string{healedDir, trace.ViewerDir}
	for i := range shard.Tests {
		test := &shard.Tests[i]
		if test.Status == report.Passed {
			test.Rebase(func(path string) string { return filepath.Join(back, path) })
			continue
		}
		for _, attempt := range test.Attempts {
			folders = append(folders, attempt.Traces...)
		}
	}
	for _, folder := range folders {
		if filepath.IsLocal(folder) {
			if err := copyFiles(filepath.Join(home, folder), filepath.Join(out, folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func copyFiles(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(from, path))
		if err != nil {
			return err
		}
		return writeThrough(filepath.Join(to, path), data)
	})
}
