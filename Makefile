# One set of build settings, so that tests, linting and releases share Go's build cache.
export CGO_ENABLED ?= 0
export GOFLAGS := $(GOFLAGS) -trimpath

.PHONY: build install uninstall test race e2e bench lint lint-ci matrix check-upstream kind-gate

build:
	go build -o bin/ ./cmd/...

install uninstall:
	@.ci/install $@

test:
	go test -ldflags=-w ./...

# The race detector needs a C compiler. The lint target runs go vet, which would otherwise analyze every library again.
race:
	CGO_ENABLED=1 go test -race -vet=off -timeout 30m -ldflags=-w ./...

# Many of these tests wait on a server, so more of them run at once than there are cores. At most two servers run.
e2e:
	go test -tags e2e -ldflags=-w -count=1 -parallel 4 -timeout 45m ./fixtures/e2e

# ROWS is a regular expression that selects rows of the table, such as files or releases/1x.
bench:
	go test -tags e2e -ldflags=-w -run '^$$' -bench 'Program/$(ROWS)' -benchtime 1x -timeout 60m ./fixtures/e2e $(BENCHFLAGS)

lint: lint-ci
	go vet -tags e2e ./...
	"$$(.ci/tool golangci-lint)" run

lint-ci:
	"$$(.ci/tool shellcheck)" $$(grep -l '^#!.*sh$$' .ci/*)
	"$$(.ci/tool actionlint)" -shellcheck "$$(.ci/tool shellcheck)" .github/workflows/*.yml docs/examples/github-workflow.yml

# KEDA_REPO is a clone of kedacore/keda with its tags, CHARTS the docs directory of a clone of kedacore/charts.
matrix:
	$(if $(and $(KEDA_REPO),$(CHARTS)),,$(error usage: make matrix KEDA_REPO=../keda CHARTS=../charts/docs))
	go run ./matrix/internal/generate -charts "$(CHARTS)"
	go run ./matrix/internal/fields
	go run ./matrix/internal/settings
	go run ./matrix/internal/kedagen -keda "$(KEDA_REPO)" -charts "$(CHARTS)"
	$(if $(CLONES),go run ./matrix/internal/schemagen -clones "$(CLONES)")

# Fails if a project has a release that is newer than our data, or if its Git tags cannot be read.
check-upstream:
	go run ./matrix/internal/checkupstream

# make kind-gate KEDA=2.17 [KUBERNETES="1.31 1.32"]
kind-gate:
	go build -o bin/ ./cmd/keda-preflight
	PATH="$(CURDIR)/bin:$$PATH" .ci/kind-gate "$(KEDA)" $(KUBERNETES)
