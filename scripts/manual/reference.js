// The library's reference: a page a part, from the comments of its headers.
import { anchorOf } from './markdown.js';

/**
 * @typedef {import('./headers.js').Part} Part
 * @typedef {import('./headers.js').Header} Header
 * @typedef {import('./headers.js').Entry} Entry
 */

const NOTICE = '<!-- Generated from include/kerf by "make manual". -->';

/** @param {Entry} entry */
const titleOf = (entry) => entry.names.join(', ');

/** Where each declared name is described. @param {Part[]} parts */
function placesOf(parts) {
  /** @type {Map<string, string>} */
  const places = new Map();
  for (const part of parts) {
    for (const entry of part.headers.flatMap((header) => header.entries)) {
      for (const name of entry.names)
        places.set(name, `${part.name}.md#${anchorOf(titleOf(entry))}`);
    }
  }
  return places;
}

/** @param {string} comment @param {Map<string, string>} places */
function prose(comment, places) {
  const pieces = /`[^`]*`|<?kerf\/\w+\.h>?|\b((?:kerf|KERF)_\w*)(?:\(\))?|[*_<[]/g;
  return comment.replace(pieces, (piece, name) => {
    if (piece.length === 1) return `\\${piece}`;
    if (piece.startsWith('`')) return piece;
    return places.has(name) ? `[\`${piece}\`](${places.get(name)})` : `\`${piece}\``;
  });
}

/** @param {Entry} entry @param {string} level @param {Map<string, string>} places */
function entryText(entry, level, places) {
  const comment = prose(entry.comment, places);
  if (!entry.code) return [comment.replace(/^(.*?)\.( |$)/, '### $1\n\n').trim()];
  const code = entry.code.replace(/\/\*\*<?/g, '/*').replace(/^( +\* ) /gm, '$1');
  return [`${level} ${titleOf(entry).replace(/\w+/g, '`$&`')}`, comment, `\`\`\`c\n${code}\`\`\``];
}

/** @param {Header} header @param {Map<string, string>} places */
function headerText({ file, comment, entries }, places) {
  const firstSection = entries.findIndex((entry) => !entry.code);
  const levelAt = (/** @type {number} */ i) =>
    firstSection < 0 || i < firstSection ? '###' : '####';
  return [
    `## kerf/${file}`,
    prose(comment, places),
    ...entries.flatMap((entry, i) => entryText(entry, levelAt(i), places)),
  ];
}

/** @param {Part} part @param {Map<string, string>} places */
function partPage({ name, title, guide, headers }, places) {
  const rows = headers.map(({ file, comment }) => {
    const firstSentence = prose(comment.split(/(?<=\.)\s/)[0], new Map());
    return `| [\`kerf/${file}\`](#${anchorOf(`kerf/${file}`)}) | ${firstSentence} |`;
  });
  const blocks = [
    NOTICE,
    `# Reference: ${title.toLowerCase()}`,
    `Start with [the guide](../${guide}). The [conventions](../library.md#conventions) hold for every call.`,
    ['| header | job |', '|---|---|', ...rows].join('\n'),
    ...headers.flatMap((header) => headerText(header, places)),
  ];
  return `${blocks.filter(Boolean).join('\n\n').replaceAll(`](${name}.md#`, '](#')}\n`;
}

/** @param {Part[]} parts @returns {[string, string][]} */
export function referencePages(parts) {
  const places = placesOf(parts);
  return parts.map((part) => [`${part.name}.md`, partPage(part, places)]);
}
