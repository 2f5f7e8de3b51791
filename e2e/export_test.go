package e2e

import "time"

func (r *Runner) SetLinger(linger time.Duration) { r.linger = linger }
