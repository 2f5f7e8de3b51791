package suite

import "time"

func (r *Runner) SetLinger(linger time.Duration) { r.linger = linger }
