// The manual's C compiles, its JavaScript parses, and the library's names in its text are declared.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { build, newPath, root, run } from '../support/command.js';
import { referencePages, wantedPages } from './pages.js';
import { folderFor } from './samples.js';

const headers = readdirSync(join(root, 'include/kerf')).map((name) => `kerf/${name}`);
const fences = wantedPages.flatMap((page) => page.fences);

function compile({ place }, source, ...flags) {
  const strict = ['-std=c17', '-Wall', '-Wpedantic', '-Werror', `-I${join(root, 'include')}`];
  const { status, stderr } = run('cc', [...strict, '-xc', '-', ...flags], { input: source });
  assert.equal(status, 0, `${place}\n${stderr}`);
}

function compileFragment(fence) {
  const includes = [...headers, 'math.h', 'stdio.h', 'stdlib.h', 'string.h'];
  const opening = includes.map((name) => `#include <${name}>\n`).join('');
  const source = `${opening}${fence.given}\nvoid fragment(void) {\n${fence.text}}\n`;
  compile(fence, source, '-fsyntax-only', '-Wno-unused');
}

function runProgram(fence) {
  const folder = join(build, 'lib');
  const libraries = readdirSync(folder).filter((name) => name.endsWith('.so'));
  const program = newPath('out');
  const links = [...libraries.map((name) => join(folder, name)), '-lm', `-Wl,-rpath,${folder}`];
  compile(fence, fence.text, '-xnone', ...links, '-o', program);
  const { status, stderr } = run(program, [], { cwd: folderFor(fence.text) });
  assert.equal(status, 0, `${fence.place}\n${stderr}`);
}

for (const fence of fences.filter(({ language }) => language === 'c')) {
  test(`the C at ${fence.place} compiles`, () => {
    // A program with a file name is linked and run by its page's own commands.
    if (fence.file) compile(fence, fence.text, '-fsyntax-only');
    else if (/\bint main\(/.test(fence.text)) runProgram(fence);
    else compileFragment(fence);
  });
}

for (const { place, text } of fences.filter(({ language }) => language === 'js')) {
  test(`the JavaScript at ${place} parses`, () => {
    const result = run(process.execPath, ['--input-type=module', '--check'], { input: text });
    assert.equal(result.status, 0, result.stderr);
  });
}

test('every fence has a language that these tests know', () => {
  for (const { place, language } of fences)
    assert.ok(['c', 'cmake', 'console', 'js', 'sh', 'text'].includes(language), place);
});

test("the library's names in the text are declared", () => {
  const code = headers.map((name) => readFileSync(join(root, 'include', name), 'utf8')).join('');
  // The rest are options of the build, and variables that its tests and scripts read.
  const sources = ['CMakeLists.txt', 'cmake', 'bench', 'scripts', 'tests'];
  const pattern = '(?<=option\\(|set\\(|env\\.|\\$\\{)KERF_\\w+';
  const options = run('grep', ['-rhIoP', pattern, ...sources], { cwd: root }).stdout;
  const declared = (code.replace(/\/\*[^]*?\*\//g, '') + options).match(/\w+/g);
  // A name that ends in "_" stands for all that start so.
  const isDeclared = (name) =>
    declared.some((each) => (name.endsWith('_') ? each.startsWith(name) : each === name));
  for (const { path, nodes } of [...wantedPages, ...referencePages]) {
    const spans = nodes.filter(({ type }) => type === 'inlineCode');
    const names = spans.flatMap(({ value }) => value.match(/^(kerf|KERF)_\w+/g) ?? []);
    assert.deepEqual(
      names.filter((name) => !isDeclared(name)),
      [],
      path,
    );
  }
});
