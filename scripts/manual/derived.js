// Every committed file that is made from the programs, the headers or the guides.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bashCompletion } from './complete_bash.js';
import { zshCompletion } from './complete_zsh.js';
import { readParts } from './headers.js';
import { commandPages, libraryPage, picksPage } from './man_pages.js';
import { parseMarkdown } from './markdown.js';
import { referencePages } from './reference.js';

/** These hold nothing but derived files. */
export const DERIVED_FOLDERS = ['completions', 'docs/man', 'docs/reference'];

/** @param {string} root @param {ReturnType<import('./commands.js').readCommands>} commands
 * @returns {Promise<Map<string, string>>} The text for each path below `root`. */
export async function derivedFiles(root, commands) {
  /** @param {string} name */
  const guide = (name) => parseMarkdown(readFileSync(join(root, 'docs', name), 'utf8'));
  const parts = readParts(root);
  /** @type {import('./commands.js').Option} */
  const version = { type: 'option', flags: ['--version'], text: 'print the version' };
  const { options, operand } = commands.zdbsp;
  const top = { ...commands.top, options: [...options, version], operand };

  const files = new Map([
    ['completions/kerf.bash', bashCompletion(top)],
    ['completions/_kerf', zshCompletion(top)],
    ['docs/man/kerf-picks.5', picksPage(await guide('explain.md'))],
    ['docs/man/libkerf.7', libraryPage(await guide('library.md'), parts)],
  ]);
  for (const [name, text] of commandPages(commands)) files.set(`docs/man/${name}`, text);
  for (const [name, text] of referencePages(parts)) files.set(`docs/reference/${name}`, text);
  return files;
}
