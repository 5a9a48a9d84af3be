// Links, anchors and pictures lead somewhere.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { anchorOf, plainText } from '../../scripts/manual/markdown.js';
import { root, run } from '../support/command.js';
import { referencePages, writtenPages } from './pages.js';

const pages = [...writtenPages, ...referencePages];

/** Pictures that are scaled have to be written in HTML. */
const picturesIn = ({ type, value, position }) =>
  type === 'html' ? [...value.matchAll(/src="(.*?)"/g)].map(([, url]) => ({ url, position })) : [];

const links = pages.flatMap(({ path, nodes }) =>
  [...nodes, ...nodes.flatMap(picturesIn)]
    .filter(({ url }) => url !== undefined && !/^https?:/.test(url))
    .map(({ url, position }) => {
      const [file, anchor] = url.split('#');
      const target = file ? join(dirname(path), file) : path;
      return { from: path, place: `${path}:${position.start.line}: ${url}`, target, anchor };
    }),
);

function hasAnchor(path, anchor) {
  const { nodes } = pages.find((page) => page.path === path);
  return nodes.some((node) => node.type === 'heading' && anchorOf(plainText(node)) === anchor);
}

test('every link and picture resolves', () => {
  assert.ok(links.length > 0);
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(root, target)) || (anchor && !hasAnchor(target, anchor)),
  );
  assert.deepEqual(
    broken.map(({ place }) => place),
    [],
  );
});

test('the README leads to every page, and every picture is shown', () => {
  const fromReadme = links.filter(({ from }) => from === 'README.md').map(({ target }) => target);
  for (const { path } of pages) assert.ok(path === 'README.md' || fromReadme.includes(path), path);
  for (const name of readdirSync(join(root, 'docs/images')))
    assert.ok(
      links.some(({ target }) => target === `docs/images/${name}`),
      name,
    );
});

test("the README's table repeats rows of the figures for nodes", () => {
  const rowsOf = (path) =>
    pages
      .find((page) => page.path === path)
      .nodes.filter(({ type }) => type === 'tableRow')
      .map(({ children }) => children.slice(1).map(plainText).join(' '))
      .map((text) => text.match(/\b\d[\d,.]*/g) ?? []);
  const measured = rowsOf('docs/nodes-figures.md');
  const headline = rowsOf('README.md').filter((numbers) => numbers.length > 2);
  assert.ok(headline.length > 0);
  for (const numbers of headline) {
    const splits = numbers.find((number) => number.includes(','));
    const source = measured.filter((row) => row.includes(splits)).flat();
    assert.deepEqual(
      numbers.filter((number) => !source.includes(number)),
      [],
      numbers.join(' | '),
    );
  }
});

test('the pages that the code names exist', () => {
  const folders = ['bench', 'cli', 'docs/man', 'editors', 'examples', 'include', 'src'];
  const { stdout } = run('grep', ['-rIoE', 'docs/[a-z/-]+\\.md', ...folders], { cwd: root });
  for (const line of stdout.trim().split('\n'))
    assert.ok(existsSync(join(root, line.split(':')[1])), line);
});
