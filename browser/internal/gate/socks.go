package gate

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// An endpoint is a host and port.
type endpoint struct{ host, port string }

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}

func endpointOf(u *url.URL) endpoint {
	port := u.Port()
	if port == "" {
		port = defaultPorts[u.Scheme]
	}
	return endpoint{strings.ToLower(u.Hostname()), port}
}

func (e endpoint) String() string { return net.JoinHostPort(e.host, e.port) }

// url returns the endpoint's origin under a scheme, spelled as browsers spell it.
func (e endpoint) url(scheme string) *url.URL {
	return &url.URL{Scheme: scheme, Host: strings.TrimSuffix(e.String(), ":"+defaultPorts[scheme])}
}

// readSOCKS takes the part of RFC 1928 that Chrome uses: no authentication, and
// CONNECT by name. It agrees before anything is dialled, since what to do
// depends on the first bytes that follow.
func readSOCKS(conn io.ReadWriter) (endpoint, error) {
	const greeting, request = "\x05\x01\x00", "\x05\x01\x00\x03"
	expect := func(want string) error {
		got := make([]byte, len(want))
		if _, err := io.ReadFull(conn, got); err != nil || string(got) != want {
			return errors.New("not a SOCKS5 request by name")
		}
		return nil
	}
	if err := expect(greeting); err != nil {
		return endpoint{}, err
	}
	if _, err := io.WriteString(conn, "\x05\x00"); err != nil {
		return endpoint{}, err
	}
	if err := expect(request); err != nil {
		return endpoint{}, err
	}
	var size [1]byte
	if _, err := io.ReadFull(conn, size[:]); err != nil {
		return endpoint{}, err
	}
	address := make([]byte, int(size[0])+2)
	if _, err := io.ReadFull(conn, address); err != nil {
		return endpoint{}, err
	}
	host, port := address[:size[0]], binary.BigEndian.Uint16(address[size[0]:])
	_, err := io.WriteString(conn, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
	return endpoint{strings.ToLower(strings.Trim(string(host), "[]")), strconv.Itoa(int(port))}, err
}
