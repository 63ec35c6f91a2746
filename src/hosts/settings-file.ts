import { readJsonObject } from '../config/json-file';

/** A settings file's content. One that cannot be read is empty here: it is for its host to skip or report. */
export function readSettings(file: string): Record<string, unknown> {
  try {
    return readJsonObject(file);
  } catch {
    return {};
  }
}
