# docs/architecture.md says what each target does.

# One set of flags for every build, so that each dependency is compiled once.
export CGO_ENABLED := 0
export GOFLAGS := -buildvcs=false -gcflags=all=-dwarf=false

# No test may find a real account, or ask the metadata service for one.
NO_ACCOUNT := AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test

# Pinned tools from conda-forge, kept outside the checkout.
PACKAGES := golangci-lint=2.12.2 goreleaser=2.11.2 actionlint=1.7.12
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/slipway-tools
PREFIX := $(CACHE)/$(firstword $(shell echo '$(PACKAGES)' | cksum))
CONDA := $(firstword $(shell command -v micromamba mamba conda))
TOOLS := $(PREFIX)/installed
WITH_TOOLS := PATH="$$PATH:$(PREFIX)/bin"

SANDBOX := $(CURDIR)/bin/slipway-sandbox
PLUGIN := $(CURDIR)/bin/pulumi-resource-eks
COMPAT := ../shared/compat
PATCHES := sandbox/internal/cloud/moto/patches
VENV := sdk/.work/venv/bin

# test/sdk and the examples in Go need the generated SDK, and are linted with it.
MODULES := $(patsubst %/go.mod,%,$(wildcard ./go.mod */go.mod tools/*/go.mod test/*/go.mod))
LINT := go vet ./... && $(PREFIX)/bin/golangci-lint run --config $(CURDIR)/.golangci.yml

# The sandbox's two plugins become modules only when they are copied out, and are built with flags of their own.
PARTS := sdk/.work/parts
PART_FLAGS := -buildvcs=false '-gcflags=all=-dwarf=false -l' -gcflags=std=-dwarf=false

.PHONY: build setup demo test test-unit test-race test-e2e check generate sdks compat bench dist release clean

build:
	go build -o bin/slipway ./cmd/slipway
	cp -f bin/slipway bin/pulumi-resource-eks
	go -C sandbox build -o $(SANDBOX) ./cmd/slipway-sandbox

setup: build
	$(SANDBOX) setup

demo: setup
	$(SANDBOX) run -- examples/quickstart/demo.sh

test: test-unit test-e2e

test-unit: setup $(TOOLS)
	for module in $(filter-out test,$(MODULES)); do $(NO_ACCOUNT) go -C $$module test -count=1 ./... || exit; done

test-race:
	CGO_ENABLED=1 $(NO_ACCOUNT) go test -race -timeout 30m ./...

# The sandbox reaches no registry, so all that the tests need is fetched first.
test-e2e: setup $(TOOLS)
	$(MAKE) -C test/sdk
	go -C test mod download
	go -C test test -count=1 ./charts
	$(WITH_TOOLS) $(SANDBOX) run -- go -C test test -count=1 -parallel 4 -timeout 60m ./...

check: setup $(TOOLS)
	@unformatted=$$(git ls-files -co --exclude-standard '*.go' | xargs gofmt -l); \
		[ -z "$$unformatted" ] || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go -C tools run ./cmd/generate -check
	for module in $(MODULES); do (cd $$module && $(LINT)) || exit; done
	for part in aws kubernetes; do \
		rm -rf $(PARTS)/$$part && mkdir -p $(PARTS) && cp -r sandbox/internal/parts/_src/$$part $(PARTS) && \
		(cd $(PARTS)/$$part && mv pins.mod go.mod && mv pins.sum go.sum && export GOFLAGS="$(PART_FLAGS)" && $(LINT)) || exit; \
	done
	$(PREFIX)/bin/actionlint
	$(WITH_TOOLS) $(MAKE) -C test/sdk lint
	$(VENV)/ruff check --no-cache $(PATCHES)
	$(VENV)/ruff format --no-cache --diff $(PATCHES)
	$(VENV)/mypy --strict --cache-dir sdk/.work/mypy --python-executable "$$($(SANDBOX) path tools)/python3" $(PATCHES)

generate:
	git ls-files -co --exclude-standard '*.go' | xargs gofmt -w
	go -C tools run ./cmd/generate

sdks:
	$(MAKE) -C tools/sdks

compat: build
	go -C $(COMPAT) build -o $(CURDIR)/bin/compat .
	cd $(COMPAT) && $(CURDIR)/bin/compat schema --plugin $(PLUGIN)
	cd $(COMPAT) && $(NO_ACCOUNT) $(CURDIR)/bin/compat check --plugin $(PLUGIN) --pulumi "$$($(SANDBOX) path pulumi)"

bench: setup
	go -C bench run . --plugin $(PLUGIN) --pulumi "$$($(SANDBOX) path pulumi)" --aws "$$($(SANDBOX) path aws)" $(BENCH)

dist: build $(TOOLS)
	VERSION=$$(bin/slipway version | cut -d' ' -f2) $(PREFIX)/bin/goreleaser release --clean --parallelism 1 --snapshot
	cp sdk/dist/* dist

# The workflow runs this at a tag.
release: $(TOOLS)
	$(PREFIX)/bin/goreleaser release --clean --parallelism 1

clean:
	rm -rf bin dist sdk

$(TOOLS):
	$(if $(CONDA),,$(error this needs micromamba, mamba or conda; see https://mamba.readthedocs.io))
	rm -rf $(PREFIX)
	$(CONDA) create --yes --quiet --prefix $(PREFIX) --override-channels --channel conda-forge $(PACKAGES)
	touch $@
