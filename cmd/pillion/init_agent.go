package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/pillion-dev/pillion/internal/files"
)

//go:embed starter/SKILL.md
var starterSkill string

const (
	skillPath = ".claude/skills/pillion/SKILL.md"
	mcpServer = `{"type": "stdio", "command": "pillion", "args": ["mcp"]}`
	// maxSettings, in megabytes, is far more than any list of servers.
	maxSettings = 1
)

// mcpSettings lists where agents look for a project's servers, and under which key.
var mcpSettings = []struct{ path, key string }{
	{".mcp.json", "mcpServers"}, {".cursor/mcp.json", "mcpServers"}, {".vscode/mcp.json", "servers"},
}

// addMCPServers tells each agent of Pillion, but creates no editor's folder.
func (a *app) addMCPServers() error {
	var faults []error
	for _, settings := range mcpSettings {
		if folder, err := os.Stat(filepath.Dir(settings.path)); err == nil && folder.IsDir() {
			faults = append(faults, a.addMCPServer(settings.path, settings.key))
		}
	}
	return errors.Join(faults...)
}

// addMCPServer keeps a file's other servers, their order and its line ends.
func (a *app) addMCPServer(path, key string) error {
	old, err := files.ReadText(path, maxSettings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(bytes.TrimSpace(old)) == 0 {
		old = []byte("{}\n")
	}
	servers := gjson.GetBytes(old, key)
	switch {
	case servers.Get("pillion").Exists():
		fmt.Fprintln(a.stdout, "Kept ", path)
		return nil
	case !json.Valid(old) || !gjson.ParseBytes(old).IsObject() || servers.Exists() && !servers.IsObject():
		return usagef(`%s is not plain JSON with an object under %q, so it was left as it is: add "pillion": %s there`, path, key, mcpServer)
	}
	added, err := sjson.SetRawBytes(bytes.TrimSpace(old), key+".pillion", []byte(mcpServer))
	var laidOut bytes.Buffer
	if err == nil {
		err = json.Indent(&laidOut, append(added, '\n'), "", "  ")
	}
	if err != nil {
		return err
	}
	text, mode := laidOut.Bytes(), fs.FileMode(0o644)
	if raw, _ := os.ReadFile(path); bytes.Contains(raw, []byte("\r\n")) { // a new file has no line ends to keep
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := files.Save(path, text, mode); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, "Added pillion to", path)
	return nil
}
