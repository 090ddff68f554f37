package cluster

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// retryDelays separate the attempts of one request. They are short, so that a permanently unavailable API group delays a run little.
var retryDelays = []time.Duration{20 * time.Millisecond, 200 * time.Millisecond}

var transientStatuses = []int{
	http.StatusUnauthorized, // client-go refreshes an exec plugin's credential after a 401.
	http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// maxTimeouts leaves a third of the run's timeout for subsequent requests.
const maxTimeouts = 2

// retryBudget limits the retries of one request.
type retryBudget struct {
	// remainingWait is the time that Retry-After headers can still use.
	remainingWait              time.Duration
	failureCount, timeoutCount int
}

// recordAttempt takes the result of an attempt, and returns the delay before the next one.
func (b *retryBudget) recordAttempt(received response, failure *transportError) (delay time.Duration, shouldRetry bool) {
	switch {
	case failure == nil && !slices.Contains(transientStatuses, received.status), failure != nil && failure.isPermanent:
		return 0, false
	case failure != nil && failure.isTimeout:
		b.timeoutCount++
		return 0, b.timeoutCount < maxTimeouts
	}
	// A response with Retry-After does not count as a failure.
	seconds, err := strconv.ParseInt(received.header.Get("Retry-After"), 10, 32)
	if err == nil && seconds > 0 {
		delay = time.Duration(seconds) * time.Second
		b.remainingWait -= delay
		return delay, b.remainingWait >= 0
	}
	b.failureCount++
	if b.failureCount > len(retryDelays) {
		return 0, false
	}
	return retryDelays[b.failureCount-1], true
}

// sleep waits for delay. It returns false if ctx is done first, and at once if its deadline is earlier.
func sleep(ctx context.Context, delay time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < delay {
		return false
	}
	select {
	case <-time.After(delay):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
