package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
)

var packages = []string{"chromium-headless-shell", "fonts-liberation", "fonts-noto-cjk", "fonts-noto-color-emoji"}

// aptCommand returns the words that run apt-get as root, or nil if there is no way to.
func aptCommand(root bool) []string {
	command := []string{"apt-get"}
	if !root {
		command = []string{"sudo", "apt-get"}
	}
	for _, program := range command {
		if _, err := exec.LookPath(program); err != nil {
			return nil
		}
	}
	return command
}

func installPackages(ctx context.Context, apt []string, out io.Writer) error {
	for _, args := range [][]string{
		{"update", "-qq"},
		slices.Concat([]string{"install", "-y", "-q", "--no-install-recommends"}, packages),
	} {
		words := slices.Concat(apt, args)
		fmt.Fprintln(out, "$", strings.Join(words, " "))
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Stdout, command.Stderr = out, out
		if err := command.Run(); err != nil {
			return fmt.Errorf("apt-get %s: %w", args[0], err)
		}
	}
	return nil
}
