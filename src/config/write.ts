import type { Environment } from '../common/environment';
import { messageOf, UserError } from '../common/errors';
import { editJson } from '../common/files/json-edit';
import { isRecord, parseJsonObject, readJsonObject, readTextFile } from '../common/files/json-file';
import { writeTextFile } from '../common/files/write-file';
import { valueAt } from './fields';
import { parseSetting, teamTrust } from './keys';
import { type Layer, layerFile } from './layers';
import type { Project } from './project';

/** Writes all the values by dotted key, or none if any is invalid. `undefined` removes a key. Returns the file. */
export function writeSettings(
  layer: Layer,
  project: Project,
  env: Environment,
  changes: Record<string, unknown>,
): string {
  const checked = Object.entries(changes).map(([key, value]) => [key, checkedValue(layer, key, value)] as const);
  return editLayer(layer, project, env, checked);
}

/** Adds items to a list in one layer, and returns the layer's file. Items already there stay, even invalid ones. */
export function addToSetting(layer: Layer, project: Project, env: Environment, key: string, items: unknown[]): string {
  checkedValue(layer, key, items);
  const content = readLayerToChange(layer, project, env);
  const present = [content[key] ?? valueAt(content, ...key.split('.')) ?? []].flat();
  return editLayer(layer, project, env, [[key, [...new Set([...present, ...items])]]]);
}

/** One layer's content. Throws if its file cannot be parsed, because overwriting it would lose settings. */
export function readLayerToChange(layer: Layer, project: Project, env: Environment): Record<string, unknown> {
  try {
    return readJsonObject(layerFile(layer, project, env));
  } catch (error) {
    throw new UserError(`${messageOf(error)}. Nothing was changed: correct or remove that file first.`);
  }
}

function editLayer(layer: Layer, project: Project, env: Environment, changes: (readonly [string, unknown])[]): string {
  const file = layerFile(layer, project, env);
  readLayerToChange(layer, project, env);
  const before = readTextFile(file) ?? '';
  const after = changes.reduce((text, [key, value]) => withValue(text, file, key, value), before);
  if (after !== before) writeTextFile(file, after, { isPrivate: layer !== 'team' });
  return file;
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
  // A file may have the key written flat, as "a.b". Adding the nested form would set it twice.
  if (key in content) return editJson(text, [key], value);
  if (value === undefined && valueAt(content, ...key.split('.')) === undefined) return text;
  const [group = key, name] = key.split('.');
  if (name !== undefined && group in content && !isRecord(content[group])) {
    throw new UserError(`${file}: ${group}: expected an object. Nothing was changed: correct that entry first.`);
  }
  return editJson(text, key.split('.'), value);
}
