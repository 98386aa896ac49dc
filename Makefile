# Each target installs and builds what it needs. Go, Node and make must be there.

GOLANGCI_VERSION := v2.16.0
FUZZTIME ?= 1m

BIN := node_modules/.bin
GOLANGCI := build/tools/$(GOLANGCI_VERSION)/golangci-lint
# npm writes this file last, so it stands for an installed folder.
INSTALLED := node_modules/.package-lock.json
WASM := build/agui.wasm
PACKAGE := dist/index.js
# Version 0.1.0, which the benchmark compares with.
RELEASE_COMMIT := 72f7dbc
RELEASED := build/released/dist/index.js
# The heavy suites, one for each folder of e2e/.
E2E := e2e-bundlers e2e-getting-started e2e-limits e2e-miniprogram e2e-recipes e2e-servers

# Folders count too, as their times show that a file has gone.
GO_SOURCES := go.mod go.sum $(shell find core wasm -name testdata -prune -o ! -name '*_test.go' -print)
JS_SOURCES := package.json tsconfig.json $(wildcard scripts/build*.ts) $(shell find js/src)

.DELETE_ON_ERROR:
.PHONY: build demo test test-go test-js test-examples lint lint-go lint-js size bench bench-smoke fuzz \
	e2e $(E2E) chromium other-browsers clean

build: $(PACKAGE)

demo: $(PACKAGE) examples/$(INSTALLED)
	node --import tsx examples/demo/main.ts

test: test-go test-js test-examples

test-go: $(WASM)
	go test ./...

test-js: $(PACKAGE) js/test/bindings/react18/$(INSTALLED) chromium
	$(BIN)/vitest run
	$(BIN)/tsc -p js/test/types
	$(BIN)/tsc -p js/test/types/wechat

test-examples: $(PACKAGE) examples/$(INSTALLED) chromium other-browsers
	$(BIN)/vitest run --config examples/vitest.config.ts

lint: lint-go lint-js

lint-go: $(GOLANGCI)
	$(GOLANGCI) run ./...
	GOOS=wasip1 GOARCH=wasm $(GOLANGCI) run ./wasm/... ./core/...
	GOOS=wasip1 GOARCH=wasm go vet ./wasm/...
	GOOS=js GOARCH=wasm go build ./core/...
	go mod tidy -diff

lint-js: $(PACKAGE) examples/$(INSTALLED) bench/$(INSTALLED) e2e/recipes/$(INSTALLED)
	$(BIN)/biome check --error-on-warnings
	$(BIN)/tsc
	$(BIN)/tsc -p scripts
	npm run --prefix examples typecheck
	npm run --prefix bench typecheck
	$(BIN)/tsx scripts/check-snippets.ts
	$(BIN)/tsx scripts/check-links.ts

size: $(PACKAGE)
	$(BIN)/tsx scripts/size.ts

bench: $(PACKAGE) $(RELEASED) bench/$(INSTALLED) e2e/miniprogram/$(INSTALLED)
	npm run --prefix bench bench -- $(ARGS)

# Checks each benchmark's result, and ignores its time.
bench-smoke: chromium
	$(MAKE) bench ARGS=--quick RELEASED=

# Go fuzzes one function at a time. Left alone, it spends nearly all of that time minimising inputs that pass.
fuzz: $(WASM)
	@set -e; for package in $$(go list ./...); do \
		names=$$(go test -list '^Fuzz' $$package); \
		for name in $$(echo "$$names" | grep '^Fuzz'); do \
			echo "$$package $$name"; \
			go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x $$package; \
		done; \
	done

e2e: $(E2E)

$(E2E): e2e-%: $(PACKAGE)
	$(BIN)/vitest run --config e2e/$*/vitest.config.ts

e2e-bundlers: e2e/bundlers/$(INSTALLED) chromium
e2e-getting-started: e2e/miniprogram/$(INSTALLED) chromium
e2e-miniprogram: e2e/miniprogram/$(INSTALLED) examples/taro/$(INSTALLED) examples/uni-app/$(INSTALLED) chromium
e2e-recipes: e2e/recipes/$(INSTALLED)
e2e-servers: e2e/servers/$(INSTALLED) e2e/servers/real/strands/$(INSTALLED)

chromium:
	@if [ -n "$$CHROMIUM" ] || command -v chromium || command -v chromium-browser || command -v google-chrome; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get; then \
		apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium; \
	else \
		echo 'The browser tests need Chromium. Install it (sudo apt-get install chromium),' \
			'or set CHROMIUM to the path of Chromium or Chrome.' >&2; \
		exit 1; \
	fi

# Firefox and WebKit, for the examples' tests. BROWSERS=chromium leaves them out.
other-browsers:
	@if [ -n "$$BROWSERS" ] || { { command -v firefox-esr || command -v firefox; } \
		&& command -v WebKitWebDriver && command -v xvfb-run && command -v xauth; }; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get; then \
		apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
			firefox-esr webkit2gtk-driver xvfb xauth; \
	else \
		echo 'The examples are also tested in Firefox and WebKit. Install them' \
			'(sudo apt-get install firefox-esr webkit2gtk-driver xvfb xauth), or set BROWSERS=chromium.' >&2; \
		exit 1; \
	fi

clean:
	rm -rf build dist miniprogram servers storage testing vue2

$(WASM): $(GO_SOURCES) $(INSTALLED)
	$(BIN)/tsx wasm/build.ts

$(PACKAGE): $(WASM) $(JS_SOURCES)
	$(BIN)/tsx scripts/build.ts

build/released/dist/index.js:
	mkdir -p build/released
	git archive $(RELEASE_COMMIT) | tar -x -C build/released
	cd build/released && npm ci --ignore-scripts --no-audit --no-fund && npm run prepare
	rm -r build/released/node_modules

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

# Without scripts, because the root's `prepare` would build everything a second time.
$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

%/$(INSTALLED): %/package-lock.json | $(INSTALLED)
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
