import { messageOf, UserError } from '../errors';
import type { Environment } from './folders';
import { editJson, writeTextFile } from './json-edit';
import { parseJsonObject, readTextFile } from './json-file';
import { parseSetting, teamTrust, valueAt } from './keys';
import { type Layer, layerFile, readLayer } from './layers';
import type { Project } from './project';

/** Writes values by dotted key into one layer (`undefined` removes a key), all or none, and gives its file. */
export function writeSettings(
  layer: Layer,
  project: Project,
  env: Environment,
  changes: Record<string, unknown>,
): string {
  const file = layerFile(layer, project, env);
  const checked = Object.entries(changes).map(([key, value]) => [key, checkedValue(layer, key, value)] as const);
  readLayerToChange(layer, project, env);
  const before = readTextFile(file) ?? '';
  const after = checked.reduce((text, [key, value]) => withValue(text, file, key, value), before);
  if (after !== before) writeTextFile(file, after, { isPrivate: layer !== 'team' });
  return file;
}

/** One layer's values. Throws if its file is invalid, since writing it would lose what the person meant. */
export function readLayerToChange(layer: Layer, project: Project, env: Environment): Map<string, unknown> {
  try {
    return readLayer(layerFile(layer, project, env)).values;
  } catch (error) {
    throw new UserError(`${messageOf(error)}. Nothing was changed: correct or remove that file first.`);
  }
}

function checkedValue(layer: Layer, key: string, value: unknown): unknown {
  if (value === undefined) return undefined;
  const parsed = parseSetting(key, value);
  if (layer === 'team' && teamTrust(key) === 'none') {
    throw new UserError(`${key} is read only from your own settings, never from a repository. Leave out --team.`);
  }
  return parsed;
}

function withValue(text: string, file: string, key: string, value: unknown): string {
  const content = parseJsonObject(text, file);
  // A file may spell a key with its dot; editing the nested one would leave two.
  if (key in content) return editJson(text, [key], value);
  if (value === undefined && valueAt(content, key) === undefined) return text;
  return editJson(text, key.split('.'), value);
}
