// The pages of the manual, parsed.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMarkdown } from '../../scripts/manual/markdown.js';
import { root } from '../support/command.js';

const pagesIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const flattened = (nodes) => nodes.flatMap((node) => [node, ...flattened(node.children ?? [])]);

async function readPage(path) {
  const nodes = flattened(await parseMarkdown(readFileSync(join(root, path), 'utf8')));
  const fences = nodes.flatMap((node, i) => {
    if (node.type !== 'code') return [];
    return {
      place: `${path}:${node.position.start.line}`,
      language: node.lang,
      // The word after the language is "unrun", or the name of a file that the page goes on to use.
      unrun: node.meta === 'unrun',
      file: node.meta === 'unrun' ? null : node.meta,
      given: /^<!-- given:([^]*)-->$/.exec(nodes[i - 1]?.value)?.[1] ?? '',
      text: `${node.value}\n`,
    };
  });
  return { path, nodes, fences };
}

export const writtenPages = await Promise.all([...pagesIn('.'), ...pagesIn('docs')].map(readPage));
export const referencePages = await Promise.all(pagesIn('docs/reference').map(readPage));

/** Words after a test's name narrow it to the pages and commands whose names hold one of them. */
export const isWanted = (name) =>
  process.argv.length < 3 || process.argv.slice(2).some((word) => name.includes(word));
export const wantedPages = writtenPages.filter(({ path }) => isWanted(path));
