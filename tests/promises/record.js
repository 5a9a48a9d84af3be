// The record: text files of facts about the product, one a line, as "subject: what holds of it".
// Lines are only ever added. A struct that grows gets a second line, and the last one counts.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** @typedef {Map<string, string>} Facts */

export const recordPath = (name) => fileURLToPath(new URL(`record/${name}.txt`, import.meta.url));

/** @returns {Facts} */
export function readRecord(path) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split(/\r?\n/) : [];
  return new Map(lines.filter(Boolean).map((line) => /^(.*?): (.*)$/.exec(line).slice(1)));
}

function hasGrown(before, now) {
  const mayGrow = [before, now].every((value) => value.endsWith(' bytes, may grow'));
  return mayGrow && parseInt(now) > parseInt(before);
}

/** Older programs leave anything in a struct's padding, so no new field may lie there. */
function isInOldPadding(recorded, subject, value) {
  const [, header, struct] = /^(\S+) field (\w+)\./.exec(subject) ?? [];
  const oldSize = parseInt(recorded.get(`${header} struct ${struct}`));
  return Number(/ at (\d+)$/.exec(value)?.[1]) < oldSize;
}

/** `broken` says what no longer holds. `added` has the lines that the record lacks. */
export function compare(recorded, facts) {
  const broken = [];
  const added = [];
  for (const [subject, value] of recorded)
    if (!facts.has(subject)) broken.push(`removed: ${subject}: ${value}`);
  for (const [subject, value] of facts) {
    const before = recorded.get(subject);
    if (before === value) continue;
    if (before !== undefined && !hasGrown(before, value))
      broken.push(`changed: ${subject}: was ${before}, is ${value}`);
    else if (isInOldPadding(recorded, subject, value))
      broken.push(`not past the struct's old size: ${subject}: ${value}`);
    else added.push(`${subject}: ${value}`);
  }
  return { broken, added };
}

/** Appends what is new, unless a promise is broken. Returns what compare() does. */
export function addToRecord(path, facts) {
  const { broken, added } = compare(readRecord(path), facts);
  if (!broken.length) appendFileSync(path, added.map((line) => `${line}\n`).join(''));
  return { broken, added };
}
