# What building the SDKs and testing them have in common: places, and pinned tools.

TOOLS := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
ROOT := $(abspath $(TOOLS)/../..)
SDK := $(ROOT)/sdk
WORK := $(SDK)/.work

# A rule that needs a tool depends on one of these.
NODE := $(WORK)/node/installed
VENV := $(WORK)/venv/installed

TSC := $(WORK)/node/node_modules/.bin/tsc
PIP := $(WORK)/venv/bin/pip --quiet --disable-pip-version-check
# The script of @pulumi/kubernetes would download a plugin.
NPM := npm --ignore-scripts --no-audit --no-fund --loglevel=error

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

%/node/installed: $(TOOLS)/nodejs/package.json $(TOOLS)/nodejs/package-lock.json
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && $(NPM) ci
	touch $@

$(VENV): $(TOOLS)/python/requirements.txt
	python3 -m venv --clear $(@D)
	$(PIP) install --no-compile --requirement $<
	touch $@
