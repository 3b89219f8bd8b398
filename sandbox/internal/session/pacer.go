package session

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"
)

const (
	// freeRepeats is how often a request may come in quick succession before it counts as polling.
	freeRepeats  = 8
	pollInterval = 200 * time.Millisecond
	// streakGap is the silence that ends a succession.
	streakGap = 3 * pollInterval
)

// A pacer stands between the Terraform provider and the cloud. The provider runs with its waits
// switched off, so while a cluster starts it would ask for the status as fast as it could, taking
// the processor from that very cluster.
type pacer struct {
	*http.Server
	url string

	mutex   sync.Mutex
	streaks map[[sha256.Size]byte]streak
}

type streak struct {
	length int
	last   time.Time
}

func startPacer(endpoint string) (*pacer, error) {
	target, err := url.Parse(endpoint)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	cloud := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host // It is signed.
		},
		Transport: &http.Transport{MaxIdleConnsPerHost: 64},
		ErrorLog:  log.New(io.Discard, "", 0), // The caller reports a failure, and the terminal is the command's.
	}
	p := &pacer{url: "http://" + listener.Addr().String(), streaks: map[[sha256.Size]byte]streak{}}
	p.Server = &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		time.Sleep(p.delay(fmt.Appendf(nil, "%s %s %s %s", r.Method, r.URL, r.Header.Get("X-Amz-Target"), body), time.Now()))
		cloud.ServeHTTP(w, r)
	})}
	go p.Serve(listener) //nolint:errcheck // It ends when the pacer is closed.
	return p, nil
}

// delay records a request, and returns how long to hold it back.
func (p *pacer) delay(request []byte, now time.Time) time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	maps.DeleteFunc(p.streaks, func(_ [sha256.Size]byte, s streak) bool { return now.Sub(s.last) > streakGap })
	key := sha256.Sum256(request)
	p.streaks[key] = streak{p.streaks[key].length + 1, now}
	if p.streaks[key].length <= freeRepeats {
		return 0
	}
	return pollInterval
}
