// Markdown as a tree, from the parser that Prettier has.
import { parsers } from 'prettier/plugins/markdown';

/**
 * @typedef {object} MarkdownNode
 * @property {string} type
 * @property {MarkdownNode[]} [children]
 * @property {string} [value]
 * @property {number} [depth]
 */

/** @param {string} text @returns {Promise<MarkdownNode[]>} */
export async function parseMarkdown(text) {
  const tree = await parsers.markdown.parse(text, /** @type {any} */ ({}));
  return tree.children;
}

/** @param {MarkdownNode} node @returns {string} */
export const plainText = (node) => node.value ?? (node.children ?? []).map(plainText).join('');

/** What follows a heading, up to the next of any level.
 * @param {MarkdownNode[]} blocks @param {string} title */
export function blocksUnder(blocks, title) {
  const start = blocks.findIndex((block) => block.type === 'heading' && plainText(block) === title);
  if (start < 0) throw new Error(`no heading is called "${title}"`);
  const rest = blocks.slice(start + 1);
  const end = rest.findIndex((block) => block.type === 'heading');
  return end < 0 ? rest : rest.slice(0, end);
}

/** The name that links give a heading, as GitHub makes it. @param {string} title */
export const anchorOf = (title) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
