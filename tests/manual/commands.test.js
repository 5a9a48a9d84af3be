// Runs the commands of the manual and of every --help. ARCHITECTURE.md says how fences are marked.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { readCommands, withDescendants } from '../../scripts/manual/commands.js';
import { build, kerfPath, root, run, scratchFolder } from '../support/command.js';
import { isWanted, wantedPages } from './pages.js';
import { folderFor } from './samples.js';

const { top, zdbsp } = readCommands(kerfPath);
const commands = [...withDescendants(top), zdbsp];
const prelude = readFileSync(join(root, 'tests/manual/prelude.sh'), 'utf8');
const makefile = readFileSync(join(root, 'Makefile'), 'utf8');

/** The environment of one who has installed kerf. Only a page that links a program needs it all. */
function environmentFor(text) {
  const env = { ...process.env, PATH: `${build}:${process.env.PATH}` };
  if (!text.includes('pkg-config')) return env;
  const prefix = scratchFolder();
  const installed = run('cmake', ['--install', build, '--component', 'kerf', '--prefix', prefix]);
  assert.equal(installed.status, 0, installed.stderr);
  const libraries = /(\S+)\/pkgconfig\/kerf\.pc/.exec(installed.stdout)[1];
  return { ...env, PKG_CONFIG_PATH: join(libraries, 'pkgconfig'), LD_LIBRARY_PATH: libraries };
}

/** Gives run(place, script, status), for scripts out of `text` that share one folder. */
function shellFor(text) {
  const options = { cwd: folderFor(text), env: environmentFor(text), timeout: 120_000 };
  const runScript = (place, script, status = 0) => {
    assert.doesNotMatch(
      script,
      /(-o|--output|--log|>) *[/~]/,
      `${place} writes outside its folder`,
    );
    const result = run('bash', ['-c', `exec 2>&1\n${prelude}\n${script}`], options);
    assert.equal(result.status, status, `${place}\n${script}\n${result.stdout}`);
    return result.stdout;
  };
  return { folder: options.cwd, run: runScript };
}

/** Spacing does not count, and "..." stands for anything. */
function assertShown(output, shown, place) {
  const squeezed = (text) => text.replace(/\s+/g, '');
  const pieces = shown.split('...').map((text) => squeezed(text).replace(/\W/g, '\\$&'));
  const matches = new RegExp(`^${pieces.join('.*?')}$`).test(squeezed(output));
  assert.ok(matches, `${place} shows\n${shown}\nbut the command prints\n${output}`);
}

function runConsole(shell, { place, text }) {
  assert.match(text, /^\$ /, place);
  for (const exchange of text.split(/^\$ /m).slice(1)) {
    const [line, ...shown] = exchange.split('\n');
    const status = Number(/# exits (\d+)$/.exec(line)?.[1] ?? 0);
    assertShown(shell.run(place, line, status), shown.join('\n'), place);
  }
}

/** Holds the words after "kerf" to the help. They may end early, as in "kerf nodes --picks". */
function checkKerfLine(words, place) {
  let command = words[0]?.startsWith('-') ? zdbsp : top;
  while (command.subcommands.length && /^[a-z]/.test(words[0] ?? '')) {
    const name = words.shift();
    command = command.subcommands.find(({ path }) => path.at(-1) === name);
    assert.ok(command, `${place}: there is no command '${name}'`);
  }
  checkOptions(words, command.options, place);
}

function checkOptions(words, options, place) {
  words.forEach((word, i) => {
    if (!/^--[a-z][a-z\d-]*[a-z\d]$/.test(word) || ['--help', '--version'].includes(word)) return;
    const found = options.filter(({ flags }) => flags.includes(word));
    assert.ok(found.length, `${place}: there is no option ${word}`);
    if (!/^[a-z][a-z\d,-]*$/.test(words[i + 1] ?? '')) return;
    const takes = ({ value }) =>
      !value?.kind.startsWith('choice') ||
      words[i + 1].split(',').every((choice) => value.words.includes(choice));
    assert.ok(found.some(takes), `${place}: ${word} does not take '${words[i + 1]}'`);
  });
}

/** What can be known without running it: kerf's words, make's targets and the tree's paths. */
function checkWords(text, place) {
  const lines = text.replaceAll('\\\n', ' ').replace(/(^|\s)#.*/g, '');
  for (const line of lines.split(/\n|&&| \| /)) {
    const [program, ...words] = line
      .trim()
      .replace(/^sudo /, '')
      .split(/\s+/);
    if (program === 'kerf') checkKerfLine(words, place);
    for (const target of program === 'make' ? words.filter((word) => /^[a-z-]+$/.test(word)) : [])
      assert.match(makefile, new RegExp(`^(\\S+ )*${target}( \\S+)*:`, 'm'), place);
    for (const path of [program, ...words]) {
      if (
        /^(bench|cli|cmake|docs|e\w+s|include|packag\w+|scripts|src|tests)\/[a-z\d_./-]*$/.test(
          path,
        )
      )
        assert.ok(existsSync(join(root, path)), `${place}: there is no ${path}`);
    }
  }
}

for (const { path, nodes, fences } of wantedPages) {
  test(`the commands of ${path} run`, () => {
    const runnable = fences.filter((fence) => !fence.unrun);
    const shell = shellFor(runnable.map((fence) => fence.text).join('\n'));
    for (const fence of runnable) {
      if (fence.file) writeFileSync(join(shell.folder, fence.file), fence.text);
      else if (fence.language === 'sh') shell.run(fence.place, fence.text);
      else if (fence.language === 'console') runConsole(shell, fence);
      else assert.doesNotMatch(fence.text, /^(\$ |kerf )/m, `${fence.place} hides a command`);
    }
  });

  test(`what ${path} names but does not run exists`, () => {
    for (const { place, text } of fences.filter((fence) => fence.unrun)) {
      assert.equal(run('bash', ['-n'], { input: text }).stderr, '', place);
      checkWords(text, place);
    }
    const everyOption = commands.flatMap((command) => command.options);
    for (const { value, position } of nodes.filter((node) => node.type === 'inlineCode')) {
      const place = `${path}:${position.start.line}`;
      if (value.startsWith('--')) checkOptions(value.split(/\s+/), everyOption, place);
      else checkWords(value.replaceAll('\n', ' '), place);
    }
  });
}

for (const command of commands) {
  const name = command === zdbsp ? "ZDBSP's command line" : command.path.join(' ');
  if (!isWanted(name)) continue;
  test(`the examples in the help of ${name} run`, () => {
    assert.ok(command.examples.length || command.subcommands.length, 'it has no example');
    const script = command.examples.join('\n');
    shellFor(script).run(name, script);
  });
}

test('a wrong command, option, choice, target, path or output is noticed', () => {
  const wrong = [
    'kerf knots',
    'kerf check --effort',
    'kerf nodes --effort most',
    'make tea',
    'src/x',
  ];
  for (const line of wrong) assert.throws(() => checkWords(line, 'here'), /here/, line);
  assert.throws(() => assertShown('3 splits', '... 4 splits', 'here'), /here/);
  assert.throws(() => shellFor('').run('here', 'kerf check absent.wad\ntrue'), /here/);
});
