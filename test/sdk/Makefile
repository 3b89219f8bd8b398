# `make` readies the programs that the tests here run, and so compiles the examples too. It
# needs the network, and must run outside the sandbox. `make lint` checks their source, with
# golangci-lint from PATH.
#
# The programs go in two directories: published has pulumi-eks's SDKs, and slipway has ours.

include ../../tools/sdks/common.mk

PUBLISHED := $(WORK)/published
SLIPWAY := $(WORK)/slipway
EXAMPLES := $(ROOT)/examples

.PHONY: all sdks lint
all: $(foreach sdk,$(PUBLISHED) $(SLIPWAY),$(sdk)/node/deploy.js $(sdk)/python/installed) go

sdks:
	$(MAKE) -C $(TOOLS)
$(SDK)/pulumi-eks.tgz $(SDK)/python/pyproject.toml: sdks ;

$(PUBLISHED)/node/deploy.js: $(NODE) $(wildcard nodejs/* $(EXAMPLES)/*-typescript/index.ts)
	mkdir -p $(@D) && cp nodejs/* $(@D) && ln -sfn ../../node/node_modules $(@D)/node_modules
	for example in control-plane ignore-changes private-cluster; do cp $(EXAMPLES)/$$example-typescript/index.ts $(@D)/$$example.ts; done
	$(TSC) --project $(@D)

$(SLIPWAY)/node/deploy.js: $(SLIPWAY)/node/installed $(SDK)/pulumi-eks.tgz $(wildcard nodejs/* $(EXAMPLES)/*-typescript/index.ts)
	cd $(@D) && $(NPM) install --no-save $(SDK)/pulumi-eks.tgz
	cp nodejs/* $(@D)
	for example in provider platform; do cp $(EXAMPLES)/$$example-typescript/index.ts $(@D)/$$example.ts; done
	$(TSC) --project $(@D)

$(PUBLISHED)/python/installed: $(VENV)
	$(PIP) install --no-deps --upgrade --target $(@D) pulumi-eks==4.3.0
	touch $@

# The first command fails unless the pinned packages meet the SDK's requirements.
$(SLIPWAY)/python/installed: $(VENV) $(SDK)/python/pyproject.toml
	$(PIP) install --no-index --no-build-isolation --dry-run $(SDK)/python
	$(PIP) install --no-index --no-build-isolation --no-deps --upgrade --target $(@D) $(SDK)/python
	touch $@

# The workspace gives the examples our SDK, and the versions of go/go.mod, so that pulumi-aws is compiled once.
.PHONY: go
go: export GOWORK := $(SLIPWAY)/go/go.work
go: sdks
	GOWORK=off go -C go build -o $(PUBLISHED)/go/existing
	GOWORK=off go -C go list -m -f '{{.Dir}}' github.com/pulumi/pulumi-eks/sdk/v4 | xargs -I % ln -sfn % $(PUBLISHED)/go/sdk
	mkdir -p $(SLIPWAY)/go && ln -sfn $(SDK)/go $(SLIPWAY)/go/sdk
	rm -f $(GOWORK) && go work init $(CURDIR)/go $(wildcard $(EXAMPLES)/*-go)
	go -C go build -o $(SLIPWAY)/go/existing
	go build github.com/pulumi/pulumi-eks/sdk/v4/go/eks/... example.com/...
	cd $(SLIPWAY)/go && cp $(CURDIR)/go/deploy.go . && for example in provider platform; do \
		grep -v '^func main()' $(EXAMPLES)/$$example-go/main.go > $$example.go && go build -o $$example deploy.go $$example.go || exit; \
	done

PYTHON_SOURCES := $(wildcard python/*.py $(EXAMPLES)/*-python/*.py)

# TypeScript is type-checked as it is compiled. mypy takes one file at a time, since the examples have one name.
lint: all
	cd $(ROOT) && GOWORK=$(SLIPWAY)/go/go.work golangci-lint run test/sdk/go $(wildcard $(EXAMPLES)/*-go)
	cd $(ROOT) && $(WORK)/node/node_modules/.bin/eslint --max-warnings 0 --config $(SLIPWAY)/node/eslint.config.mjs \
		test/sdk/nodejs tools/sdks/nodejs examples/*-typescript/index.ts
	$(WORK)/venv/bin/ruff check --no-cache --config python/pyproject.toml $(PYTHON_SOURCES)
	$(WORK)/venv/bin/ruff format --no-cache --config python/pyproject.toml --diff $(PYTHON_SOURCES)
	for source in $(PYTHON_SOURCES); do \
		PYTHONPATH=$(SLIPWAY)/python $(WORK)/venv/bin/mypy --config-file python/pyproject.toml --cache-dir $(WORK)/mypy $$source || exit; \
	done
