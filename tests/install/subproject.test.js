// kerf inside another project, by FetchContent from a git repository.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { root, scratchFolder } from '../support/command.js';
import { assertBuildsNodes, example, filesBelow, loadedLibraries, succeed } from './outside.js';

/** A repository of the files as they are now, committed or not. */
function makeRepository() {
  const folder = scratchFolder();
  const git = (...args) => succeed('git', ['-C', folder, `--work-tree=${root}`, ...args]);
  succeed('git', ['init', '--initial-branch=main', folder]);
  git('add', 'CMakeLists.txt', 'cli', 'cmake', 'include', 'src');
  git('-c', 'user.name=test', '-c', 'user.email=test@localhost', 'commit', '--no-gpg-sign', '-mx');
  return folder;
}

const parent = scratchFolder();
const folder = join(parent, 'build');
cpSync(example, join(parent, 'nodes.c'));
writeFileSync(
  join(parent, 'CMakeLists.txt'),
  `cmake_minimum_required(VERSION 3.21)
project(parent VERSION 7 LANGUAGES C)
if(WITH_KERF)
    include(FetchContent)
    FetchContent_Declare(kerf GIT_REPOSITORY file://${makeRepository()} GIT_TAG main)
    FetchContent_MakeAvailable(kerf)
endif()
add_executable(nodes nodes.c)
target_link_libraries(nodes PRIVATE $<$<BOOL:\${WITH_KERF}>:kerf::kerf>)
`,
);

/** Returns CMake's own settings in the cache, and the flags of the parent's program. */
function configure(...options) {
  succeed('cmake', ['-S', parent, '-B', folder, '-G', 'Unix Makefiles', ...options]);
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  return {
    cache: read('CMakeCache.txt').match(/^(CMAKE|BUILD)_\w+:(?!INTERNAL).*$/gm),
    flags: read('CMakeFiles/nodes.dir/flags.make').match(/^C_(FLAGS|DEFINES) .*$/gm),
  };
}

// Not optimising keeps the test short. The other flag must not reach kerf's arithmetic.
const before = configure('-DCMAKE_C_FLAGS=-O0 -ffast-math');
const after = configure('-DWITH_KERF=ON');
succeed('cmake', ['--build', folder], { env: { MAKEFLAGS: '' } });

test('a program builds nodes, and needs no file of kerf to run', () => {
  assertBuildsNodes(join(folder, 'nodes'));
  assert.deepEqual(loadedLibraries(join(folder, 'nodes')), ['libc', 'libm', 'libz']);
});

test("the parent's settings stay as they were", () => {
  assert.deepEqual(after, before);
});

test('only what the program links is built', () => {
  const built = filesBelow(join(folder, '_deps/kerf-build'));
  const objects = built.filter((file) => /\.(c\.o|wasm)$/.test(file));
  const folders = new Set(objects.map((file) => file.split('/CMakeFiles/')[0]));
  const parts = ['base', 'bsp', 'doom', 'explain', 'verify'].map((part) => `obj/src/${part}`);
  assert.deepEqual([...folders], parts);
});

test("the parent's installation has nothing of kerf", () => {
  const prefix = scratchFolder();
  succeed('cmake', ['--install', folder, '--prefix', prefix]);
  assert.deepEqual(filesBelow(prefix), []);
});
