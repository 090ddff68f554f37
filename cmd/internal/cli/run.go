// Package cli is the command line: flags, commands and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"k8s.io/klog/v2"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/matrix"
	"keda-preflight/preflight"
)

const (
	exitFailed      = 1
	exitError       = 2
	exitUnknown     = 3
	exitHangup      = 129
	exitInterrupted = 130
	exitBrokenPipe  = 141
	exitTerminated  = 143

	// cleanupTimeout is how long an interrupted run gets to clear its progress line and temporary files.
	cleanupTimeout = time.Second
)

// exitCode is an error that sets the exit code and prints no message.
type exitCode int

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

// app is the process environment of a command.
type app struct {
	// name is what the user typed to start the program, such as "kubectl preflight".
	name           string
	stdin          io.Reader
	stdout, stderr io.Writer
	// now is the zero time outside tests, which the library treats as the current time.
	now time.Time
	// serviceAccount is the directory of a pod's credentials.
	serviceAccount string
}

// Main runs the program with the process's arguments and streams, and returns its exit code.
func Main() int {
	// The logs of client-go and Helm duplicate the report, and Helm's can contain values.
	klog.SetLogger(klog.Logger{})
	log.SetOutput(io.Discard)
	twwidth.SetCacheCapacity(0) // Its empty cache holds 0.6 MiB.
	// Parsing and rendering allocate much and retain little. The setting applies to worker processes too.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	defer preflight.StartWorkers()()

	// By default, a write to a closed stdout ends the process with no cleanup. Now it fails with EPIPE.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx := cancelOnSignal()
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, serviceAccount: config.ServiceAccountDirectory}
	done := make(chan int, 1)
	go func() { done <- a.run(ctx, os.Args) }()
	select {
	case code := <-done:
		if ctx.Err() == nil {
			return code
		}
	case <-ctx.Done():
		// A read of stdin cannot be canceled.
		select {
		case <-done:
		case <-time.After(cleanupTimeout):
			fixWriteLock.Lock()
		}
	}
	code, _ := errors.AsType[exitCode](context.Cause(ctx))
	return int(code)
}

var signalExitCodes = map[os.Signal]exitCode{syscall.SIGHUP: exitHangup, os.Interrupt: exitInterrupted, syscall.SIGTERM: exitTerminated}

// cancelOnSignal returns a context that a signal cancels, with the signal's exit code as the cause.
func cancelOnSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	received := make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it.
		signal.Notify(received, syscall.SIGHUP)
	}
	go func() { cancel(signalExitCodes[<-received]) }()
	return ctx
}

// isBrokenPipe reports whether err is from a write to a file, and not a socket, whose reader has exited.
func isBrokenPipe(err error) bool {
	failure, isFileError := errors.AsType[*fs.PathError](err)
	return isFileError && errors.Is(failure, syscall.EPIPE)
}

// run takes the program's own name as its first argument.
func (a *app) run(ctx context.Context, argv []string) int {
	name, args := parseInvocation(argv)
	a.name = name
	root := newRootCommand(a)
	root.SetArgs(a.withDefaultCommand(root, args))
	err := root.ExecuteContext(ctx)
	var code exitCode
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil:
		return 0
	case errors.As(err, &code):
		return int(code)
	case isBrokenPipe(err):
		return exitBrokenPipe
	default:
		a.printError(err)
		return exitError
	}
}

// convertError prints err and returns check's exit code for it, unless it is a usage or input error.
func (a *app) convertError(err error) error {
	var code exitCode
	switch {
	case errors.Is(err, matrix.ErrNoPath):
		code = exitFailed
	case errors.Is(err, matrix.ErrNotCovered):
		code, err = exitUnknown, fmt.Errorf("%w: use a newer %s, or add it with --matrix FILE", err, programName)
	case errors.Is(err, preflight.ErrStartUnknown):
		code = exitUnknown
	default:
		return err
	}
	a.printError(err)
	return code
}

func (a *app) printError(err error) { _, _ = fmt.Fprintln(a.stderr, "error:", escapeLine(err.Error())) }

// escapeLine makes text that may quote a file or a server safe to print as one line.
func escapeLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' })
	return strings.NewReplacer("##[", `##\[`, "##vso[", `##\vso[`).Replace(strings.Join(words, " "))
}
