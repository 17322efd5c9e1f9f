import type { JsonObject } from "./json.ts";

export type FieldKind = "string" | "boolean" | "number" | "object" | "array" | "any";

/** One field of an event: what is checked at run time and, through `T`, its type. */
export interface Field<T = unknown, Required extends boolean = boolean> {
  readonly kind: FieldKind;
  readonly required: Required;
  readonly type?: T;
}

export type FieldTable = Readonly<Record<string, Field>>;

type TypeOf<F> = F extends Field<infer T> ? T : never;
type Flat<T> = { [K in keyof T]: T[K] } & {};

export type ValuesOf<Table> = Flat<
  { -readonly [K in keyof Table as Table[K] extends { required: true } ? K : never]: TypeOf<Table[K]> } & {
    -readonly [K in keyof Table as Table[K] extends { required: true } ? never : K]?: TypeOf<Table[K]>;
  }
>;

export const text: Field<string, true> = { kind: "string", required: true };
export const flag: Field<boolean, true> = { kind: "boolean", required: true };
export const count: Field<number, true> = { kind: "number", required: true };
export const anything: Field<unknown, true> = { kind: "any", required: true };

/** A string with well-known values. Others are accepted, as vendors keep adding to them. */
export function word<Known extends string>(): Field<Known | (string & {}), true> {
  return { kind: "string", required: true };
}

export function object<T = JsonObject>(): Field<T, true> {
  return { kind: "object", required: true };
}

export function list<T>(): Field<T[], true> {
  return { kind: "array", required: true };
}

export function optional<T>({ kind }: Field<T, true>): Field<T, false> {
  return { kind, required: false };
}
