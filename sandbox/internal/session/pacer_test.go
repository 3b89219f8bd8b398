package session

import (
	"crypto/sha256"
	"testing"
	"time"
)

func TestOnlyPollingIsHeldBack(t *testing.T) {
	p, now := &pacer{streaks: map[[sha256.Size]byte]streak{}}, time.Now()
	expect := func(what, request string, after, want time.Duration) {
		t.Helper()
		now = now.Add(after)
		if got := p.delay([]byte(request), now); got != want {
			t.Errorf("%s waits %s, not %s", what, got, want)
		}
	}
	for range freeRepeats {
		expect("an early repeat", "describe a", time.Millisecond, 0)
	}
	expect("a poll", "describe a", time.Millisecond, pollInterval)
	expect("another request", "describe b", time.Millisecond, 0)
	expect("the poll after a held one", "describe a", pollInterval, pollInterval)
	expect("the same request after a silence", "describe a", 2*streakGap, 0)
}
