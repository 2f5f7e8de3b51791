package files

import (
	"errors"
	"io/fs"
	"os"
)

// CheckWritable makes a folder, and proves that it can be written.
func CheckWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Cause(err)
	}
	probe, err := os.MkdirTemp(dir, ".probe")
	if err != nil {
		return Cause(err)
	}
	return os.Remove(probe)
}

// Cause drops the operation and path from a file error, for a message that names them better.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
