import type { Environment } from '../common/environment';
import { messageOf } from '../common/errors';
import { readEntries } from './entries';
import { valueAt } from './fields';
import { type RuleOrigins, settingsFiles, userFile } from './files';
import { isPolicyKey, setValueAt, teamTrust } from './keys';
import { type Project, personalFile, teamFile } from './project';
import { type Settings, settingsSchema } from './schema';

/** The layers of settings. A later layer overrides an earlier one. */
export const LAYERS = ['user', 'team', 'project'] as const;
export type Layer = (typeof LAYERS)[number];

/** Something in a settings file that had to be left out. */
export interface SettingsProblem {
  /** Names the file and the key, and says what is wrong. */
  cause: string;
  /** What was ignored. An unknown key may come from a newer version, so it is not an error. */
  leftOut: 'file' | 'entry' | 'unknown key';
  /** Whether what was left out may be a limit or a permission of jobs. */
  affectsJobs: boolean;
}

export interface LoadedSettings {
  settings: Settings;
  /** The layers that gave each key its value; none for a default. Lists of rules add up, so they may have several. */
  sources: Map<string, Layer[]>;
  ruleOrigins: RuleOrigins;
  problems: SettingsProblem[];
  /** Keys in the team's file that were ignored, because a team may not set or raise them. */
  untrusted: string[];
}

/** The file that a layer's settings are written to. */
export function layerFile(layer: Layer, project: Project, env: Environment): string {
  if (layer === 'user') return userFile(env);
  return layer === 'team' ? teamFile(project) : personalFile(project.root, env);
}

/** Reads and merges the layers. Never throws: anything invalid is left out and listed in `problems`. */
export function loadSettings(project: Project, env: Environment): LoadedSettings {
  const loaded: LoadedSettings = {
    settings: settingsSchema.parse({}),
    sources: new Map(),
    ruleOrigins: {},
    problems: [],
    untrusted: [],
  };
  for (const { layer, file, folder } of settingsFiles(project, env)) {
    try {
      const { values, unknownKeys, invalid } = readEntries(file);
      for (const [key, value] of values) overlay(loaded, layer, key, value);
      noteOrigins(loaded.ruleOrigins, values, folder);
      for (const { key, fault } of invalid)
        loaded.problems.push({ cause: `${file}: ${fault}`, leftOut: 'entry', affectsJobs: !isPolicyKey(key) });
      const cause = `${file}: unknown setting ${unknownKeys.join(', ')}`;
      if (unknownKeys.length > 0) loaded.problems.push({ cause, leftOut: 'unknown key', affectsJobs: false });
    } catch (error) {
      loaded.problems.push({ cause: messageOf(error), leftOut: 'file', affectsJobs: true });
    }
  }
  return loaded;
}

/** A problem as one sentence, which also says what is ignored. */
export function describeProblem({ cause, leftOut }: SettingsProblem): string {
  return leftOut === 'unknown key' ? `${cause} is ignored` : `${cause}; that ${leftOut} is ignored`;
}

function overlay(loaded: LoadedSettings, layer: Layer, key: string, value: unknown): void {
  const below = valueAt(loaded.settings, ...key.split('.'));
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

function noteOrigins(origins: RuleOrigins, values: Map<string, unknown>, folder: string): void {
  for (const [key, rules] of values) {
    if (!key.startsWith('rules.') || !Array.isArray(rules)) continue;
    for (const rule of rules) origins[`${key} ${rule}`] = [...new Set(origins[`${key} ${rule}`]).add(folder)];
  }
}

function mayTeamSet(key: string, value: unknown, below: unknown): boolean {
  if (teamTrust(key) !== 'lower') return teamTrust(key) === 'full';
  const ceilings = [below].flat();
  return [value].flat().every((number, index) => Number(number) <= Number(ceilings[index] ?? 1));
}
