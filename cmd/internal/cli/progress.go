package cli

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	progressInterval = time.Second
	clearLine        = "\r\x1b[K"
)

// progress shows the current stage of a slow run on one line of a terminal.
type progress struct {
	stage atomic.Pointer[string]
	// stop clears the line. It must be called before anything else is printed.
	stop func()
}

func (a *app) startProgress() *progress {
	if !supportsEscapes(a.stderr) {
		return &progress{stop: func() {}}
	}
	width, _ := terminalWidth(a.stderr)
	return drawProgress(a.stderr, cmp.Or(width, helpWidth))
}

func drawProgress(w io.Writer, width int) *progress {
	p := &progress{}
	p.show("working")
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(w, width, stopped) })
	p.stop = sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
	})
	return p
}

func (p *progress) show(stage string) { p.stage.Store(&stage) }

func (p *progress) draw(w io.Writer, width int, stopped <-chan struct{}) {
	start := time.Now()
	ticks := time.NewTicker(progressInterval)
	defer ticks.Stop()
	for drawn := false; ; drawn = true {
		select {
		case <-stopped:
			if drawn {
				_, _ = io.WriteString(w, clearLine)
			}
			return
		case <-ticks.C:
			line := fmt.Sprintf("[%s] %s", time.Since(start).Round(time.Second), escapeLine(*p.stage.Load()))
			// A line that wraps could not be cleared.
			_, _ = fmt.Fprintf(w, "%s%.*s", clearLine, width-1, line)
		}
	}
}
