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

/** @param {Entry} entry @param {Map<string, string>} places */
function entryText(entry, places) {
  const comment = prose(entry.comment, places);
  if (!entry.code) return [comment.replace(/^(.*?)\.( |$)/, '### $1\n\n').trim()];
  const code = entry.code.replaceAll('/**<', '/*').replaceAll('/**', '/*');
  return [`#### ${titleOf(entry).replace(/\w+/g, '`$&`')}`, `\`\`\`c\n${code}\`\`\``, comment];
}

/** @param {Header} header @param {Map<string, string>} places */
const headerText = ({ file, comment, entries }, places) => [
  `## kerf/${file}`,
  prose(comment, places),
  ...entries.flatMap((entry) => entryText(entry, places)),
];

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
