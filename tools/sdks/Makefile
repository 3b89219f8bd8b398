# Builds the SDKs from the schema, into sdk/. See docs/sdks.md.

include common.mk

# An SDK asks for the plugin of its own version.
VERSION ?= $(shell sed -n 's/^var Version = "\(.*\)"/\1/p' $(ROOT)/internal/version/version.go)

# Where Pulumi fetches that plugin if it is not installed. With no URL it would fetch pulumi-eks.
# Pulumi knows no such scheme as this one, and so stops with an error that quotes it.
PLUGIN_URL ?= run-slipway-install:first

DIST ?= $(ROOT)/dist
export SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct)

.PHONY: all nodejs python go dist FORCE
all: nodejs python go
nodejs: $(SDK)/pulumi-eks.tgz
python: $(SDK)/python/pyproject.toml
go: $(SDK)/go/go.mod

# Both archives record their files' modes, which must not depend on the builder's umask.
SAME_MODES := chmod -R u=rwX,go=rX

dist: nodejs python $(VENV)
	mkdir -p $(DIST)
	cp $(SDK)/pulumi-eks.tgz $(DIST)/pulumi-eks-$(VERSION).tgz
	$(SAME_MODES) $(SDK)/python
	umask 022 && $(PIP) wheel --no-index --no-deps --no-build-isolation --wheel-dir $(DIST) $(SDK)/python

# This file changes when a variable does, and so has the SDKs made again.
$(WORK)/release: FORCE
	@mkdir -p $(@D) && echo '$(VERSION) $(PLUGIN_URL)' | cmp -s - $@ || echo '$(VERSION) $(PLUGIN_URL)' > $@

SCHEMA := $(ROOT)/internal/provider/schema.json
SOURCES := $(SCHEMA) $(WORK)/release $(wildcard ../codegen/*) Makefile README.md

# $(call generate,LANGUAGE,FLAGS)
define generate
	rm -rf $(SDK)/$1
	go -C ../codegen run . -language $1 -schema $(SCHEMA) -version $(VERSION) -plugin-url '$(PLUGIN_URL)' -out $(SDK)/$1 $2
	cp $(ROOT)/LICENSE README.md $(SDK)/$1
endef

# Programs import files such as @pulumi/eks/types/input, so the compiler's output is the package's root.
$(SDK)/pulumi-eks.tgz: $(SOURCES) $(wildcard nodejs/mixins/*) $(NODE)
	$(call generate,nodejs,-extra $(CURDIR)/nodejs/mixins)
	ln -s ../.work/node/node_modules $(SDK)/nodejs/node_modules
	$(TSC) --project $(SDK)/nodejs --declarationMap false --sourceMap false
	cd $(SDK)/nodejs && rm node_modules && cp package.json LICENSE README.md bin && $(SAME_MODES) bin
	cd $(SDK)/nodejs && mv "$$(npm pack --silent ./bin)" $@

$(SDK)/python/pyproject.toml: $(SOURCES)
	$(call generate,python)

# The module has the published one's path, so that a replace directive is all that a program needs.
$(SDK)/go/go.mod: $(SOURCES)
	$(call generate,go)
	cd $(@D) && go mod init github.com/pulumi/pulumi-eks/sdk/v4 2>/dev/null && go mod edit -go=1.26 \
		-require=github.com/blang/semver@v3.5.1+incompatible \
		-require=github.com/pulumi/pulumi/sdk/v3@v3.277.0 \
		-require=github.com/pulumi/pulumi-aws/sdk/v7@v7.51.1 \
		-require=github.com/pulumi/pulumi-kubernetes/sdk/v4@v4.32.0
