package proc

import (
	"fmt"
	"net"
)

// Listen opens a free port on the loopback interface.
func Listen() (*net.TCPListener, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("listening on loopback: %w", err)
	}
	return listener, nil
}

// FreePort returns a loopback port for a server that cannot inherit a socket. Another process may
// take the port first, so try again if the server ends at once.
func FreePort() (int, error) {
	listener, err := Listen()
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
