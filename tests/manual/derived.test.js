// The man pages, the completion and the reference say what the programs and the headers do.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { readCommands, withDescendants } from '../../scripts/manual/commands.js';
import { DERIVED_FOLDERS, derivedFiles } from '../../scripts/manual/derived.js';
import { readParts } from '../../scripts/manual/headers.js';
import { kerfPath, root, run } from '../support/command.js';

const commands = readCommands(kerfPath);
const read = (path) => readFileSync(join(root, path), 'utf8');
const filesIn = (folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);

/** The page as `man` shows it in 80 columns, with no bold or italic. */
function rendered(name) {
  const flags = ['-man', '-ww', '-Tutf8', '-P-cbou', '-rLL=78n'];
  const { status, stdout, stderr } = run('groff', [...flags, join(root, name)]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' }, name);
  return stdout;
}

test('the derived files are up to date', async () => {
  const files = await derivedFiles(root, commands);
  assert.deepEqual(DERIVED_FOLDERS.flatMap(filesIn).sort(), [...files.keys()].sort());
  const stale = [...files].filter(([path, text]) => read(path) !== text).map(([path]) => path);
  assert.deepEqual(stale, [], `run 'make manual' for ${stale.join(', ')}`);
});

test('man pages render with no warning', () => {
  for (const name of filesIn('docs/man')) assert.match(rendered(name), /\nNAME\n[^]*\nSEE ALSO\n/);
});

test("every option in a program's tables is on a man page", () => {
  for (const program of ['kerf', 'scene', 'terrain', 'view']) {
    const pages = program === 'kerf' ? ['', '-nodes', '-check', '-explain'] : [`-${program}`];
    const words = pages.flatMap((page) => rendered(`docs/man/kerf${page}.1`).split(/[\s,]+/));
    const source = filesIn(`cli/${program}`).map(read).join('');
    const rows = [...source.matchAll(/\{('.'|[A-Z_\d]+), "([\w-]+)"(?:, \w+)?\}/g)];
    assert.ok(rows.length > 0, program);
    // A row with the key of the one above is another spelling.
    for (const [, , name] of rows.filter(([, key], i) => key !== rows[i - 1]?.[1]))
      assert.ok(words.includes(`--${name}`), `${program}: --${name}`);
  }
});

test('every option in a help is accepted', () => {
  for (const command of [...withDescendants(commands.top), commands.zdbsp]) {
    if (!command.options.length) continue;
    const words = command.options.flatMap(({ flags, value }) =>
      flags.flatMap((flag) => (value ? [] : [flag])),
    );
    const start = command === commands.zdbsp ? ['-o', 'out.wad'] : command.path.slice(1);
    const result = run(kerfPath, [...start, ...words, '--help']);
    assert.equal(result.status, 0, result.stderr);
  }
});

test('every public function is in the reference, with a comment', () => {
  for (const { name, headers } of readParts(root)) {
    const page = read(`docs/reference/${name}.md`);
    for (const { file, entries } of headers) {
      const exported = read(`include/kerf/${file}`).match(/^KERF_API [^;]*;/gm) ?? [];
      for (const [called] of exported.map((prototype) => /\w+(?=\()/.exec(prototype)))
        assert.match(page, new RegExp(`^####? .*\`${called}\``, 'm'), called);
      const bare = entries.filter(({ comment }) => !comment).flatMap(({ functions }) => functions);
      assert.deepEqual(bare, [], `${file} has no comment for these`);
    }
  }
});
