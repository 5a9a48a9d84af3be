# A front for CMake. `make` builds build/kerf, and whichever other parts have their libraries.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
GENERATOR = $(if $(wildcard $(1)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja))
# $(call compile,FOLDER,CMAKE OPTIONS)
compile = cmake -S . -B $(1) $(call GENERATOR,$(1)) $(2) && cmake --build $(1) -j $(JOBS)
CTEST = ctest --output-on-failure --no-tests=error -j $(JOBS)

.PHONY: all packages demo test test-sanitized test-cross windows arm lint format bench clean

all:
	$(call compile,$(BUILD),-DKERF_TESTS=OFF)

packages:
	scripts/install-packages packages/*.txt
	scripts/install-npm-packages

demo:
	scripts/install-packages packages/build.txt packages/nodes.txt packages/explain.txt
	$(call compile,$(BUILD),-DKERF_TESTS=OFF)
	scripts/demo $(BUILD)

test: packages
	$(call compile,$(BUILD),-DKERF_TESTS=ON -DKERF_WERROR=ON)
	$(CTEST) --test-dir $(BUILD)

test-sanitized: packages
	$(call compile,$(BUILD)/sanitized,-DKERF_TESTS=ON '-DKERF_SANITIZE=address$(COMMA)undefined')
	$(CTEST) --test-dir $(BUILD)/sanitized --label-exclude slow

CROSS = -DKERF_NODES_ONLY=ON -DKERF_WERROR=ON -DCMAKE_EXE_LINKER_FLAGS='-static -s'

windows:
	scripts/install-packages packages/build.txt packages/extra/windows.txt
	$(call compile,$(BUILD)/windows,$(CROSS) --toolchain $(CURDIR)/cmake/windows.cmake)

arm:
	scripts/install-packages packages/build.txt packages/extra/arm.txt
	scripts/unpack-arm-zlib $(BUILD)/arm/zlib
	$(call compile,$(BUILD)/arm,$(CROSS) --toolchain $(CURDIR)/cmake/arm.cmake \
	    -DCMAKE_FIND_ROOT_PATH=$(abspath $(BUILD))/arm/zlib)

# The same bytes from Windows under Wine, and from ARM and an old x86 under QEMU.
test-cross: packages windows arm
	scripts/install-packages packages/extra/emulators.txt
	$(call compile,$(BUILD),-DKERF_TESTS=ON)
	KERF_BUILD=$(abspath $(BUILD)) node tests/nodes/cross.test.js

lint: packages windows arm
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
