// The man pages: commands from their --help, the picks format and the library from the guides.
import { blocksUnder } from './markdown.js';
import * as roff from './roff.js';

/**
 * @typedef {import('./commands.js').Command} Command
 * @typedef {import('./commands.js').Block} Block
 * @typedef {import('./markdown.js').MarkdownNode} MarkdownNode
 */

/** @param {Command[]} commands */
const exitStatus = (commands) => [
  roff.section('exit status'),
  ...[
    ['0', 'Done.'],
    ['1', 'The input is bad, a file could not be written, or a check found a fault.'],
    ['2', 'The command line is wrong.'],
    [
      '130',
      commands.some(({ path }) => path.at(-1) === 'serve')
        ? 'Interrupted by Ctrl\\-C, except that serve then exits with 0.'
        : 'Interrupted by Ctrl\\-C.',
    ],
  ].flatMap(([status, meaning]) => ['.TP', roff.bold(status), meaning]),
];

// No installed file names the prefix.
const MANUAL = "share/doc/kerf under kerf's prefix, such as /usr or /usr/local";

/** @type {Record<string, string>} */
const GUIDES = {
  kerf: 'README.md',
  nodes: 'docs/nodes.md',
  check: 'docs/check.md',
  explain: 'docs/explain.md',
  terrain: 'docs/terrain.md and docs/tiles.md',
  picks: 'docs/explain.md',
  library: 'docs/library.md',
  scene: 'docs/scenes.md',
  view: 'docs/scenes.md and docs/terrain.md',
};

/** @param {string} text */
const capitalised = (text) => text.replace(/^(?!kerf)[a-z]/, (letter) => letter.toUpperCase());

/** Words to type are bold, and words to replace italic. @param {string} line */
const syntax = (line) =>
  line.replace(/([A-Z]+(?:x[A-Z])?)|([-.a-z\d]+)|[^]/g, (all, replaced, typed) => {
    if (replaced) return roff.italic(all);
    return typed && all !== '...' ? roff.bold(all) : roff.escaped(all);
  });

/** @param {Command[]} commands */
const synopsis = (commands) =>
  commands
    .flatMap(({ usage }) => usage)
    .flatMap((line) => ['.SY kerf', syntax(line.replace(/^kerf /, '')), '.YS']);

/** @param {Block} block @returns {string[]} */
function fromHelp(block) {
  switch (block.type) {
    case 'option': {
      const tag = `${block.flags.join(', ')} ${block.valueName ?? ''}`.trim();
      return [
        '.TP',
        syntax(tag).replace(/\\fB\\-\\fR\\fI(\w)/g, '\\fB\\-$1'),
        roff.escaped(block.text),
      ];
    }
    case 'subcommand':
      return ['.TP', roff.bold(block.name), roff.escaped(block.text)];
    case 'heading':
      return ['.PP', roff.bold(`${capitalised(block.text)}:`)];
    case 'verbatim':
      return roff.verbatim(block.text.replace(/^ {2}/gm, ''));
    default:
      return ['.PP', roff.escaped(block.text)];
  }
}

/** A remark goes on the line above its command, as pages are narrow. @param {Command[]} commands */
function examples(commands) {
  const lines = [...new Set(commands.flatMap((command) => command.examples))];
  const text = lines.map((line) => line.replace(/^(.*?) +(# .*)/, '$2\n$1')).join('\n\n');
  return [roff.section('examples'), ...roff.verbatim(text)];
}

/** @param {string} name @param {string} text */
function finished(name, text) {
  return `${text}.PP\nFor the guide, see ${roff.escaped(`${GUIDES[name]} in ${MANUAL}`)}.\n`;
}

/** @param {Command} command @param {string[]} related */
function commandPage(command, related) {
  const { subcommands, blocks } = command;
  const firstOption = blocks.findIndex((block) => block.type === 'option');
  const body = [
    roff.section('synopsis'),
    ...synopsis(subcommands.length ? subcommands : [command]),
    roff.section('description'),
    ...blocks.flatMap((block, i) => [
      ...(i === firstOption ? [roff.section('options')] : []),
      ...fromHelp(block),
    ]),
    ...subcommands.flatMap((each) => [
      roff.section(each.path.join(' ')),
      ...synopsis([each]),
      ...each.blocks.flatMap(fromHelp),
    ]),
    ...exitStatus(subcommands),
    ...examples([command, ...subcommands]),
  ];
  return finished(
    command.path[1],
    roff.page(command.path.join('-'), 1, command.summary, body, related),
  );
}

/** @param {Command} top @param {Command} zdbsp @param {string[]} related */
function topPage(top, zdbsp, related) {
  const body = [
    roff.section('synopsis'),
    ...synopsis([top, zdbsp]),
    roff.section('description'),
    ...top.blocks.flatMap(fromHelp),
    roff.section("ZDBSP's command line"),
    ...zdbsp.blocks.flatMap(fromHelp),
    ...exitStatus(top.subcommands.flatMap(({ subcommands }) => subcommands)),
    ...examples([top, zdbsp]),
  ];
  return finished('kerf', roff.page('kerf', 1, top.summary, body, related));
}

/** @param {{top: Command, zdbsp: Command}} commands @returns {[string, string][]} */
export function commandPages({ top, zdbsp }) {
  const groups = top.subcommands.map((command) => `${command.path.join('-')}(1)`);
  const pages = top.subcommands.map((command) => {
    const takesPicks = command.options.some((option) => option.flags.includes('--picks'));
    const related = ['kerf(1)', ...(takesPicks ? ['kerf-picks(5)'] : [])];
    return /** @type {[string, string]} */ ([
      `${command.path.join('-')}.1`,
      commandPage(command, related),
    ]);
  });
  return [['kerf.1', topPage(top, zdbsp, [...groups, 'kerf-picks(5)', 'libkerf(7)'])], ...pages];
}

/** @param {MarkdownNode[]} guide docs/explain.md */
export function picksPage(guide) {
  const body = [
    roff.section('description'),
    ...blocksUnder(guide, 'Picks files').flatMap(roff.fromMarkdown),
  ];
  const summary = "partitions chosen by hand for a Doom map's tree";
  const related = ['kerf-nodes(1)', 'kerf-explain(1)'];
  return finished('picks', roff.page('kerf-picks', 5, summary, body, related));
}

/** @param {MarkdownNode[]} guide docs/library.md @param {import('./headers.js').Part[]} parts */
export function libraryPage(guide, parts) {
  const fromGuide = ['Linking', 'Conventions', 'A first program'].flatMap((title) => [
    roff.section(title),
    ...blocksUnder(guide, title).flatMap(roff.fromMarkdown),
  ]);
  const headers = parts.flatMap((part) => [
    roff.subsection(part.title),
    ...part.headers.flatMap(({ file, comment, entries }) => [
      '.TP',
      roff.bold(`<kerf/${file}>`),
      roff.escaped(comment.split('\n\n')[0].replaceAll('`', '')),
      ...entries
        .flatMap((entry) => entry.functions)
        .map((name, i) => `${i ? '.br' : '.IP'}\n${roff.bold(name)}()`),
    ]),
  ]);
  const body = [
    roff.section('description'),
    ...blocksUnder(guide, 'The library').flatMap(roff.fromMarkdown),
    ...fromGuide,
    roff.section('headers'),
    'Each header describes its functions; docs/reference, beside the guides, has the same text.',
    ...headers,
  ];
  const summary = 'BSP trees, scenes and terrain, from C';
  return finished('library', roff.page('libkerf', 7, summary, body, ['kerf(1)']));
}
