import { isRecord, readJsonObject } from '../../common/files/json-file';
import { orElse } from './or-else';

/** The content of a host's settings file. An unreadable file counts as empty: the host itself skips or reports it. */
export function readSettings(file: string): Record<string, unknown> {
  return orElse(() => readJsonObject(file), {});
}

/** Merges settings as hosts do: objects are merged by key, lists are joined, and otherwise the later value wins. */
export function mergeSettings(layers: Record<string, unknown>[]): Record<string, unknown> {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const below = merged.get(key);
    if (isRecord(below) && isRecord(value)) merged.set(key, mergeSettings([below, value]));
    else if (Array.isArray(below) && Array.isArray(value)) merged.set(key, [...new Set([...below, ...value])]);
    else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}
