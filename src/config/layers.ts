import { messageOf, UserError } from '../errors';
import { type RuleOrigins, settingsFiles, userFile } from './files';
import type { Environment } from './folders';
import { isRecord, readJsonObject } from './json-file';
import { isGroup, parseSetting, SETTING_SCHEMAS, setValueAt, teamTrust, valueAt } from './keys';
import { type Project, personalProjectFile, teamFile } from './project';
import { type Settings, settingsSchema } from './schema';

/** The settings files, lowest first. */
export const LAYERS = ['user', 'team', 'project'] as const;
export type Layer = (typeof LAYERS)[number];

export interface LoadedSettings {
  settings: Settings;
  /** The layers that gave each key its value; none for a default. Lists of rules add up, so they may have several. */
  sources: Map<string, Layer[]>;
  ruleOrigins: RuleOrigins;
  /** What is wrong with the files, each naming the file and key. */
  problems: string[];
  /** Those of the problems that kept a whole file out. */
  invalidFiles: string[];
  /** Keys of the team's file that are not taken from there. */
  untrusted: string[];
}

export function layerFile(layer: Layer, project: Project, env: Environment): string {
  if (layer === 'user') return userFile(env);
  return layer === 'team' ? teamFile(project) : personalProjectFile(project, env);
}

/** Reads and merges the layers. An invalid file is left out and reported; it never throws. */
export function loadSettings(project: Project, env: Environment): LoadedSettings {
  const loaded: LoadedSettings = {
    settings: settingsSchema.parse({}),
    sources: new Map(),
    ruleOrigins: {},
    problems: [],
    invalidFiles: [],
    untrusted: [],
  };
  for (const [position, { layer, file }] of settingsFiles(project, env).entries()) {
    try {
      const { values, unknownKeys } = readLayer(file);
      for (const [key, value] of values) overlay(loaded, layer, key, value);
      noteOrigins(loaded.ruleOrigins, values, position);
      // A key of a newer version mustn't switch off the rest of a team's file.
      if (unknownKeys.length > 0) loaded.problems.push(`${file}: unknown setting ${unknownKeys.join(', ')} is ignored`);
    } catch (error) {
      loaded.problems.push(`${messageOf(error)}; the file is ignored`);
      loaded.invalidFiles.push(messageOf(error));
    }
  }
  return loaded;
}

/** One file's checked values by dotted key. Throws if the file is invalid. */
export function readLayer(file: string): { values: Map<string, unknown>; unknownKeys: string[] } {
  const { $schema: _editorHint, ...content } = readJsonObject(file);
  const values = new Map<string, unknown>();
  const unknownKeys: string[] = [];
  try {
    for (const [key, value] of flatten(content)) {
      if (SETTING_SCHEMAS.has(key)) values.set(key, parseSetting(key, value));
      else unknownKeys.push(key);
    }
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error)}`);
  }
  return { values, unknownKeys };
}

function flatten(content: Record<string, unknown>): [string, unknown][] {
  return Object.entries(content).flatMap(([name, value]): [string, unknown][] => {
    if (!isGroup(name)) return [[name, value]];
    if (!isRecord(value)) throw new UserError(`${name}: expected an object`);
    return Object.entries(value).map(([inner, leaf]) => [`${name}.${inner}`, leaf]);
  });
}

function overlay(loaded: LoadedSettings, layer: Layer, key: string, value: unknown): void {
  const below = valueAt(loaded.settings, key);
  if (layer === 'team' && !mayTeamSet(key, value, below)) {
    loaded.untrusted.push(key);
  } else if (key.startsWith('rules.') && Array.isArray(below) && Array.isArray(value)) {
    setValueAt(loaded.settings, key, [...new Set([...below, ...value])]);
    loaded.sources.set(key, [...new Set([...(loaded.sources.get(key) ?? []), layer])]);
  } else {
    setValueAt(loaded.settings, key, value);
    loaded.sources.set(key, [layer]);
  }
}

function noteOrigins(origins: RuleOrigins, values: Map<string, unknown>, position: number): void {
  for (const [key, rules] of values) {
    if (!key.startsWith('rules.') || !Array.isArray(rules)) continue;
    for (const rule of new Set(rules)) origins[`${key} ${rule}`] = [...(origins[`${key} ${rule}`] ?? []), position];
  }
}

function mayTeamSet(key: string, value: unknown, below: unknown): boolean {
  if (teamTrust(key) !== 'lower') return teamTrust(key) === 'full';
  const ceilings = [below].flat();
  return [value].flat().every((number, index) => Number(number) <= Number(ceilings[index] ?? 1));
}
