package web

import "time"

// SetBodyTimeout spares a test the real wait.
func (s *Server) SetBodyTimeout(d time.Duration) { s.bodyTimeout = d }
