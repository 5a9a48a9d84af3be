// Facts of the public headers, from Clang's syntax tree. Layouts are those of x86-64 on any machine;
// with the fields' types and order fixed, they are fixed elsewhere too.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run } from '../support/command.js';

function clang(include, source, ...options) {
  const language = ['-x', 'c', '-std=c17', '--target=x86_64-linux-gnu', '-ffreestanding'];
  const result = run('clang', [...language, '-I', include, ...options, '-'], { input: source });
  assert.equal(result.status, 0, result.stderr);
  return result.stdout;
}

const DUMP_TREE = ['-fsyntax-only', '-Xclang', '-ast-dump=json'];
const childrenOf = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

/** The top-level declarations, each with its `header`. Clang names a file only where it changes. */
function declarationsOf(include, source) {
  let file = '';
  const follow = (node) => {
    file = node.file ?? file;
    for (const [key, child] of Object.entries(node))
      if (typeof child === 'object' && key !== 'includedFrom') follow(child);
  };
  return JSON.parse(clang(include, source, ...DUMP_TREE)).inner.flatMap((node) => {
    follow(node.loc);
    const found = file.startsWith(include) ? { ...node, header: basename(file) } : [];
    follow(node);
    return found;
  });
}

/** Has Clang work out constant expressions. */
function evaluate(include, source, expressions) {
  const constants = expressions.map((expression, i) => `value_${i} = ${expression}`);
  const probe = `${source}\nenum probe { ${constants.join(',')} };`;
  const tree = JSON.parse(clang(include, probe, ...DUMP_TREE, '-Xclang', '-ast-dump-filter=probe'));
  const valueOf = (node) => (node.kind === 'ConstantExpr' ? node.value : valueOf(node.inner[0]));
  return new Map(tree.inner.map((constant, i) => [expressions[i], valueOf(constant)]));
}

/** The same in every version of Clang. */
const spelling = (node) => node.type.qualType.replace(/\b_Bool\b/g, 'bool').replace(/ \[/g, '[');

/** A member of an unnamed struct type has that struct spelled out. */
function fieldsOf(struct) {
  let unnamed;
  return (struct.inner ?? []).flatMap((node) => {
    if (node.kind === 'RecordDecl')
      unnamed = fieldsOf(node).map(({ name, type }) => `${type} ${name};`);
    if (node.kind !== 'FieldDecl' || !node.name) return [];
    const type = spelling(node).replace(/\((unnamed|anonymous) .*\)/, `{ ${unnamed?.join(' ')} }`);
    return { name: node.name, type };
  });
}

/** By the rule of base.h or of scene_nodes.h, or because its header says so. */
function mayGrow(name, [first], text) {
  const prose = text.replace(/\s*\n( \*(?!\/))?\s*/g, ' ');
  const saysSo = new RegExp(
    `[Mm]ay gain fields\\. \\*/ typedef struct ${name} |Only [^.;]*\\b${name}\\b[^.;]* may gain fields`,
  );
  return first.name === 'struct_size' || first.type === 'kerf_scene_node' || saysSo.test(prose);
}

/** [subject, value] pairs, where a value holds `expressions` in backquotes. */
function factsOfDeclaration(node, text) {
  const { kind, name } = node;
  if (kind === 'FunctionDecl') return [[`function ${name}`, spelling(node)]];
  if (kind === 'TypedefDecl')
    return [[`type ${name}`, spelling(node).replace(/\((unnamed|anonymous) .*\)/, name)]];
  if (kind === 'EnumDecl')
    return childrenOf(node, 'EnumConstantDecl').map((constant) => [
      `constant ${constant.name}`,
      `\`${constant.name}\`${name ? ` in ${name}` : ''}`,
    ]);
  assert.equal(kind, 'RecordDecl', `${name}: this kind of declaration cannot be recorded yet`);
  return node.completeDefinition ? factsOfStruct(name, fieldsOf(node), text) : [];
}

function factsOfStruct(name, fields, text) {
  const growth = mayGrow(name, fields, text) ? 'may grow' : 'fixed';
  return [
    [`struct ${name}`, `\`sizeof(${name})\` bytes, ${growth}`],
    ...fields.map((field) => [
      `field ${name}.${field.name}`,
      `${field.type} at \`offsetof(${name}, ${field.name})\``,
    ]),
  ];
}

/** Include guards, and KERF_API, which differs between systems, are no promises. */
function macrosOf(text) {
  const code = text.replace(/\/\*[^]*?\*\/|\\\n/g, '');
  return [...code.matchAll(/^#\s*define (\w+)(.+)$/gm)]
    .filter(([, name, body]) => name !== 'KERF_API' && /^\W/.test(body))
    .map(([, name, body]) => [`macro ${name}`, body.trim().replace(/\s+/g, ' ')]);
}

/** `include` is the folder that holds kerf/. */
export function headerFacts(include) {
  const headers = readdirSync(join(include, 'kerf')).sort();
  const source = ['stddef.h', ...headers.map((header) => `kerf/${header}`)]
    .map((header) => `#include <${header}>\n`)
    .join('');
  const declarations = declarationsOf(include, source);
  const facts = headers.flatMap((header) => {
    const text = readFileSync(join(include, 'kerf', header), 'utf8');
    const own = declarations.filter((node) => node.header === header);
    const pairs = own.flatMap((node, i) => {
      // The struct of `typedef struct { ... } name` goes by that name.
      const name = node.name ?? (node.kind === 'RecordDecl' ? own[i + 1].name : undefined);
      return factsOfDeclaration({ ...node, name }, text);
    });
    return [...macrosOf(text), ...pairs].map(([subject, value]) => [`${header} ${subject}`, value]);
  });
  const QUOTED = /`(.*?)`/g;
  const expressions = facts.flatMap(([, value]) => [...value.matchAll(QUOTED)].map((m) => m[1]));
  const values = evaluate(include, source, expressions);
  const filled = (value) => value.replace(QUOTED, (_, expression) => values.get(expression));
  return new Map(facts.map(([subject, value]) => [subject, filled(value)]));
}
