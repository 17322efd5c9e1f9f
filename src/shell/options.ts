import type { Word } from "./words.ts";

export interface Option {
  name: string;
  value?: Word;
}

export interface Arguments {
  options: Option[];
  operands: Word[];
}

/** Whether `name` is in a space-separated list. */
export function isAmong(name: string, list: string = ""): boolean {
  return name !== "" && !name.includes(" ") && ` ${list} `.includes(` ${name} `);
}

function readOption(word: Word, valued: string): Option[] {
  const { text } = word;
  if (isAmong(text, valued)) return [{ name: text }];
  if (text.startsWith("--")) {
    const at = text.indexOf("=");
    return [at < 0 ? { name: text } : { name: text.slice(0, at), value: { ...word, text: text.slice(at + 1) } }];
  }
  const cluster: Option[] = [];
  for (let at = 1; at < Math.min(text.length, 64); at++) {
    const name = `-${text[at]}`;
    if (isAmong(name, valued) && at + 1 < text.length) {
      return [...cluster, { name, value: { ...word, text: text.slice(at + 1) } }];
    }
    cluster.push({ name });
  }
  return cluster;
}

function read(words: readonly Word[], valued: string, mixed: boolean): Arguments {
  const options: Option[] = [];
  const operands: Word[] = [];
  let at = 0;
  for (let word = words[0]; word; word = words[at]) {
    const isOption = /^-./.test(word.text) || isAmong(word.text, valued);
    if (!isOption && !mixed) break;
    at++;
    if (word.text === "--") break;
    if (!isOption) operands.push(word);
    for (const option of isOption ? readOption(word, valued) : []) {
      options.push(!option.value && isAmong(option.name, valued) ? { ...option, value: words[at++] } : option);
    }
  }
  return { options, operands: operands.concat(words.slice(at)) };
}

/** Reads the options before the first operand. `valued` lists those that take a value, separated by spaces. */
export function readArguments(words: readonly Word[], valued: string = ""): Arguments {
  return read(words, valued, false);
}

/** As `readArguments`, for the programs that also take options after operands. */
export function readMixedArguments(words: readonly Word[], valued: string = ""): Arguments {
  return read(words, valued, true);
}

export function hasOption({ options }: Arguments, names: string | undefined): boolean {
  return options.some(({ name }) => isAmong(name, names));
}

export function optionValues({ options }: Arguments, names: string | undefined): Word[] {
  return options.flatMap(({ name, value }) => (value && isAmong(name, names) ? [value] : []));
}
