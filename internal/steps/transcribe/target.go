package transcribe

import "github.com/pillion-dev/pillion/internal/yamlfile"

// Target writes the name as it can stand wherever a step takes a target.
func (n Name) Target() *yamlfile.Node { return n.node() }
