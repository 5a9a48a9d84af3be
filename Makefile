# A front for CMake. `make` builds build/kerf, and whichever other parts have their libraries.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
GENERATOR = $(if $(wildcard $(1)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja))
# $(call compile,FOLDER,CMAKE OPTIONS)
compile = cmake -S . -B $(1) $(call GENERATOR,$(1)) $(2) && cmake --build $(1) -j $(JOBS)
CTEST = ctest --output-on-failure --no-tests=error -j $(JOBS)

.PHONY: all packages test test-sanitized lint format bench clean

all:
	$(call compile,$(BUILD),-DKERF_TESTS=OFF)

packages:
	scripts/install-packages packages/*.txt
	scripts/install-npm-packages

test: packages
	$(call compile,$(BUILD),-DKERF_TESTS=ON -DKERF_WERROR=ON)
	$(CTEST) --test-dir $(BUILD)

test-sanitized: packages
	$(call compile,$(BUILD)/sanitized,-DKERF_TESTS=ON '-DKERF_SANITIZE=address$(COMMA)undefined')
	$(CTEST) --test-dir $(BUILD)/sanitized --label-exclude slow

lint: packages
	$(call compile,$(BUILD),-DKERF_TESTS=ON -DKERF_WERROR=ON)
	scripts/lint $(BUILD)

format:
	scripts/format

# `make bench PARTS=nodes` runs one part's benchmarks.
PARTS ?= $(basename $(notdir $(wildcard bench/*.js)))
bench: packages
	$(call compile,$(BUILD),-DKERF_TESTS=ON)
	set -e; for part in $(PARTS); do KERF_BUILD=$(abspath $(BUILD)) node bench/$$part.js; done

clean:
	rm -rf $(BUILD)

COMMA := ,
