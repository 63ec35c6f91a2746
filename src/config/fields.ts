import { isRecord } from '../common/files/json-file';

/** What lies at a path of fields, in a value of any shape. */
export function valueAt(value: unknown, ...fields: string[]): unknown {
  return fields.reduce((inner, field) => (isRecord(inner) ? inner[field] : undefined), value);
}

/** The same, if it is text that isn't empty. */
export function textAt(value: unknown, ...fields: string[]): string | undefined {
  const found = valueAt(value, ...fields);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

/** The number at a path of fields, if there is one. */
export function numberAt(value: unknown, ...fields: string[]): number | undefined {
  const found = valueAt(value, ...fields);
  return typeof found === 'number' ? found : undefined;
}

/** The sum of some fields of an object, where they are numbers. */
export function sumOf(value: unknown, ...fields: string[]): number {
  return fields.reduce((sum, field) => sum + (numberAt(value, field) ?? 0), 0);
}
