import type { Word } from "./words.ts";

export interface Option {
  name: string;
  value?: Word;
}

export interface Arguments {
  options: Option[];
  /** From the first word that is no option. */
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

/** Reads leading options as getopt does. `valued` lists those that take a value, separated by spaces. */
export function readArguments(words: readonly Word[], valued: string = ""): Arguments {
  const options: Option[] = [];
  let at = 0;
  for (let word = words[0]; word && (/^-./.test(word.text) || isAmong(word.text, valued)); word = words[at]) {
    at++;
    if (word.text === "--") break;
    for (const option of readOption(word, valued)) {
      options.push(!option.value && isAmong(option.name, valued) ? { ...option, value: words[at++] } : option);
    }
  }
  return { options, operands: words.slice(at) };
}

export function hasOption({ options }: Arguments, names: string | undefined): boolean {
  return options.some(({ name }) => isAmong(name, names));
}

export function optionValues({ options }: Arguments, names: string | undefined): Word[] {
  return options.flatMap(({ name, value }) => (value && isAmong(name, names) ? [value] : []));
}
