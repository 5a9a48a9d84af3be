// Learns the command line from the built programs: their --help, and the choices that they list
// when given a wrong one.
import { spawnSync } from 'node:child_process';

/**
 * @typedef {object} Value What an option or an operand takes.
 * @property {'text' | 'choice' | 'choices' | 'file' | 'folder'} kind
 * @property {string[]} words The choices, or the usual extensions of the files.
 *
 * @typedef {{type: 'option', flags: string[], valueName?: string, text: string, value?: Value}} Option
 * @typedef {{type: 'subcommand', name: string, text: string}} Subcommand
 * @typedef {Option | Subcommand | {type: 'paragraph' | 'heading' | 'verbatim', text: string}} Block
 *
 * @typedef {object} Command
 * @property {string[]} path Such as ['kerf', 'terrain', 'build'].
 * @property {string} summary What its parent's help says of it.
 * @property {string[]} usage
 * @property {Block[]} blocks
 * @property {string[]} examples
 * @property {Option[]} options
 * @property {Value} [operand]
 * @property {Command[]} subcommands
 */

// Inputs are recognised by their content, so the programs have no such lists.
const MAPS = 'wad pk3 zip';
const STORES = 'kerf';
const GRIDS = 'tif tiff hgt hgt.gz hgt.zip dem asc img bil vrt nc lbl dt1 dt2';
const SCENES = `niff nif glb gltf obj fbx dae ply stl 3ds ${MAPS} ${STORES}`;
/** @type {[RegExp, string][]} The first to match a command, and a flag or operand, counts. */
const EXTENSIONS = [
  [/ --picks FILE$/, 'picks'],
  [/ --rmb FILE$/, 'rej'],
  [/ --iwad FILE$/, MAPS],
  [/ STORE$/, STORES],
  [/ DEM$/, GRIDS],
  [/ GRID$/, 'gtx tif tiff'],
  [/^kerf (scene \w+ IN|view FILE)$/, SCENES],
  [/^kerf (\w+ )?(IN|--output \w+|--file \w+)$/, MAPS],
];

/** @param {string} kerf @param {string[]} words */
function ask(kerf, words) {
  const result = spawnSync(kerf, words, { encoding: 'utf8' });
  if (result.error) throw result.error;
  return result;
}

/** @param {string} line @param {boolean} hasSubcommands @returns {Block} */
function blockOf(line, hasSubcommands) {
  const option = /^ {2,6}(--?\w[\w-]*(?:, --?\w[\w-]*)*)(?: (\S+))?(?: {2,}(.*))?$/.exec(line);
  if (option) {
    const [, flags, valueName, text = ''] = option;
    const [, meaning, alias = []] = /^(.*?)(?:; also (--[\w-]+))?$/.exec(text) ?? [];
    return { type: 'option', flags: flags.split(', ').concat(alias), valueName, text: meaning };
  }
  const subcommand = hasSubcommands && /^ {2}([a-z]+) {2,}(.*)/.exec(line);
  if (subcommand) return { type: 'subcommand', name: subcommand[1], text: subcommand[2] };
  return { type: line.startsWith(' ') ? 'verbatim' : 'paragraph', text: line };
}

/** @param {string} stanza Lines with no blank one between. @param {boolean} hasSubcommands */
function blocksOf(stanza, hasSubcommands) {
  /** @type {Block[]} */
  const blocks = [];
  const lines = stanza.split('\n');
  if (/^\S.*:$/.test(lines[0]))
    blocks.push({ type: 'heading', text: lines.splice(0, 1)[0].slice(0, -1) });
  for (const line of lines) {
    const block = blockOf(line, hasSubcommands);
    const last = blocks.at(-1);
    const inList = last?.type === 'option' || last?.type === 'subcommand';
    if (block.type === 'verbatim' && last?.type === 'verbatim') last.text += `\n${line}`;
    else if (
      last &&
      (block.type === 'verbatim' ? inList : block.type === 'paragraph' && last.type === 'paragraph')
    )
      last.text = `${last.text} ${line.trim()}`.trim();
    else blocks.push(block);
  }
  return blocks;
}

/** @param {string} help */
function parseHelp(help) {
  const stanzas = help.trimEnd().split(/\n\n+|\n(?=examples?:)/);
  /** Removes the stanza that starts with a label, and gives its lines. @param {RegExp} label */
  const take = (label) => {
    const at = stanzas.findIndex((stanza) => label.test(stanza));
    const text = at < 0 ? '' : stanzas.splice(at, 1)[0].replace(label, '');
    return text.split('\n').flatMap((line) => line.trim() || []);
  };
  const usage = take(/^usage:/);
  const examples = take(/^examples?:/).map((line) => line.replace(/( {2,})(?=[^#\s])/, '$1# '));
  const hasSubcommands = usage.some((line) => line.includes(' COMMAND'));
  return { usage, examples, blocks: stanzas.flatMap((text) => blocksOf(text, hasSubcommands)) };
}

/** @param {string[]} path @param {string} name Such as "IN" or "--picks FILE". @returns {Value} */
function fileValue(path, name) {
  if (name.endsWith('DIR')) return { kind: 'folder', words: [] };
  const known = EXTENSIONS.find(([pattern]) => pattern.test(`${path.join(' ')} ${name}`));
  return { kind: 'file', words: known?.[1].split(' ') ?? [] };
}

/** @param {string} kerf @param {Command} command @param {Option} option @param {string[]} prefix
 * @returns {Value | undefined} */
function valueOf(kerf, { path, usage }, { flags, valueName, text }, prefix) {
  if (!valueName) return undefined;
  const flag = flags.find((each) => each.startsWith('--')) ?? flags[0];
  if (/^(FILE|IN|OUT|DIR|STORE|GRID)\b/.test(valueName)) {
    const inUsage = new RegExp(`${flags[0]} ([A-Z]+[.|a-z]*)`).exec(usage.join(' '))?.[1];
    const extensions = `${valueName} ${inUsage}`.match(/(?<=\.)\w+/g);
    if (extensions) return { kind: 'file', words: [...new Set(extensions)] };
    return fileValue(path, `${flag} ${inUsage ?? valueName}`);
  }
  const mayBeChoice = /^[A-Z]{3,}$|\|/.test(valueName);
  const refusal = mayBeChoice ? ask(kerf, [...prefix, flag, '?']).stderr : '';
  const listed = / takes (\S+(?:, \S+)* or \S+), not /.exec(refusal);
  if (!listed) return { kind: 'text', words: [] };
  return {
    kind: /\bsome of\b/.test(text) ? 'choices' : 'choice',
    words: listed[1].split(/, | or /),
  };
}

/** @param {string} kerf @param {string[]} path @param {string} summary
 * @param {string[]} prefix The words that lead to its options. @returns {Command} */
function readCommand(kerf, path, summary, prefix = path.slice(1)) {
  const help = ask(kerf, [...prefix, '--help']);
  if (help.status !== 0) throw new Error(`${path.join(' ')} --help failed: ${help.stderr}`);
  /** @type {Command} */
  const command = { path, summary, ...parseHelp(help.stdout), options: [], subcommands: [] };
  for (const block of command.blocks) {
    if (block.type === 'option')
      command.options.push({ ...block, value: valueOf(kerf, command, block, prefix) });
    if (block.type === 'subcommand')
      command.subcommands.push(readCommand(kerf, [...path, block.name], block.text));
  }
  const withoutOptions = command.usage[0].replace(/-[\w-]+ [A-Z]\S*/g, '');
  const operand = /\b(IN|FILE|DEM|STORE|DIR)\b/.exec(withoutOptions);
  if (operand) command.operand = fileValue(path, operand[0]);
  return command;
}

/** The tree of commands, and ZDBSP's command line, which has no subcommand.
 * @param {string} kerf The program's path. */
export function readCommands(kerf) {
  return {
    top: readCommand(kerf, ['kerf'], 'build the trees that engines draw and collide with'),
    zdbsp: readCommand(kerf, ['kerf'], '', ['-o', 'out.wad']),
  };
}

/** @param {Command} command @returns {Command[]} */
export const withDescendants = (command) => [
  command,
  ...command.subcommands.flatMap(withDescendants),
];
