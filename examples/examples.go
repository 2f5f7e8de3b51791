// Package examples holds the suite for the demo shop, so that `pillion demo` can replay it.
package examples

import "embed"

// Shop has the suite's files, in the folder shop.
//
//go:embed shop
var Shop embed.FS
