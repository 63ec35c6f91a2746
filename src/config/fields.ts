import { isRecord } from '../common/files/json-file';

/** The value at a path of fields in unchecked JSON; `undefined` if the path leads nowhere. */
export function valueAt(value: unknown, ...fields: string[]): unknown {
  return fields.reduce((inner, field) => (isRecord(inner) ? inner[field] : undefined), value);
}

/** The text at a path of fields; `undefined` if the value there is empty or not text. */
export function textAt(value: unknown, ...fields: string[]): string | undefined {
  const found = valueAt(value, ...fields);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

/** The number at a path of fields, if there is one. */
export function numberAt(value: unknown, ...fields: string[]): number | undefined {
  const found = valueAt(value, ...fields);
  return typeof found === 'number' ? found : undefined;
}

/** The sum of some fields of an object. A field that is not a number counts as 0. */
export function sumOf(value: unknown, ...fields: string[]): number {
  return fields.reduce((sum, field) => sum + (numberAt(value, field) ?? 0), 0);
}
