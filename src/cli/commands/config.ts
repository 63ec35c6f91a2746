import { type Command, Option } from 'commander';
import { UserError } from '../../common/errors';
import { MASK } from '../../common/secrets/values';
import { plainText } from '../../common/text/plain';
import { valueAt } from '../../config/fields';
import { type RuleOrigins, ruleFolderFinder } from '../../config/files';
import { isGroup, parseTypedSetting, SETTING_SCHEMAS, schemaOf } from '../../config/keys';
import { LAYERS, type Layer, layerFile } from '../../config/layers';
import type { Project } from '../../config/project';
import { parseRule } from '../../config/rule-syntax';
import type { Settings } from '../../config/schema';
import { addToSetting, writeSettings } from '../../config/write';
import { isRelativePattern, PRECEDENCE } from '../../policy/rules';
import { jsonOption, type Subcommands } from '../shared/arguments';
import { projectHere, projectToChange, settingsOf } from '../shared/here';
import { colours, print, printJson, printWarning } from '../terminal/output';

interface LayerFlags {
  user?: boolean;
  team?: boolean;
}

const TAKES_A_PATH = /^(?:Read|Write|\w*Edit|Grep|Glob)$/;

export const subcommands: Subcommands<'config'> = {
  show: (command) => command.addOption(jsonOption()).action(show),
  get: (command) => command.argument('<key>').addOption(jsonOption()).action(get),
  set: (command) => withLayerFlags(command).arguments('<key> <value>').action(set),
  add: (command) => withLayerFlags(command).arguments('<key> <value>').action(add),
  reset: (command) => withLayerFlags(command).argument('[key]').action(reset),
};

function withLayerFlags(command: Command): Command {
  return command
    .addOption(new Option('--user', 'in your settings for all projects').conflicts('team'))
    .option('--team', "in the repository's .orchestrator/config.json");
}

function show({ json }: { json?: boolean }): void {
  const project = projectHere();
  const { settings: loaded, sources, untrusted, ruleOrigins } = settingsOf(project);
  const starts = ruleStarts(project, loaded, ruleOrigins);
  const settings = withKeyMasked(loaded);
  const files = Object.fromEntries(LAYERS.map((layer) => [layer, layerFile(layer, project, process.env)]));
  const sourceOf = (key: string): string => sources.get(key)?.join(' + ') ?? 'default';
  const keys = [...SETTING_SCHEMAS.keys()];
  for (const key of untrusted) printWarning(`${files.team}: ${key} is ignored, as only your own settings may say that`);
  if (json) {
    printJson({
      settings,
      sources: Object.fromEntries(keys.map((key) => [key, sourceOf(key)])),
      files,
      rule_folders: starts,
    });
    return;
  }
  for (const key of keys) {
    print(`${key} = ${shown(valueAt(settings, ...key.split('.')))} ${colours.dim(`(${sourceOf(key)})`)}`);
    for (const { rule, folders } of starts.filter((start) => start.key === key))
      print(colours.dim(plainText(`  ${rule} starts at ${folders.join(' and ')}`)));
  }
  print('');
  for (const layer of LAYERS) print(colours.dim(plainText(`${layer}: ${files[layer]}`)));
}

/** For each rule with a relative path, the folders that the path is resolved from. */
function ruleStarts(
  project: Project,
  { rules }: Settings,
  origins: RuleOrigins,
): { key: string; rule: string; folders: string[] }[] {
  const foldersOf = ruleFolderFinder(project, origins);
  return PRECEDENCE.flatMap((list) =>
    rules[list]
      .map(parseRule)
      .filter(({ tool, pattern }) => TAKES_A_PATH.test(tool) && pattern && isRelativePattern(pattern))
      .map(({ text }) => ({ key: `rules.${list}`, rule: text, folders: foldersOf(list, text) })),
  );
}

function get(key: string, { json }: { json?: boolean }): void {
  if (!isGroup(key)) schemaOf(key);
  const value = valueAt(withKeyMasked(settingsOf(projectHere()).settings), ...key.split('.'));
  print(typeof value === 'string' && !json ? plainText(value) : shown(value));
}

function set(key: string, typed: string, flags: LayerFlags): void {
  const [layer, project] = [layerOf(flags), projectToChange()];
  const file = writeSettings(layer, project, process.env, { [key]: parseTypedSetting(key, typed) });
  printChange(key, file, layer, project);
}

function add(key: string, typed: string, flags: LayerFlags): void {
  const added = parseTypedSetting(key, typed);
  if (!Array.isArray(added)) throw new UserError(`${key} is not a list. Use: orchestrator config set`);
  const [layer, project] = [layerOf(flags), projectToChange()];
  printChange(key, addToSetting(layer, project, process.env, key, added), layer, project);
}

function printChange(key: string, file: string, layer: Layer, project: Project): void {
  print(plainText(`Set ${key} in ${file}`));
  const sources = settingsOf(project).sources.get(key) ?? [];
  if (!sources.includes(layer)) print(`Here the ${sources.at(-1) ?? 'default'} value still wins.`);
}

function reset(key: string | undefined, flags: LayerFlags): void {
  if (key !== undefined && !isGroup(key)) schemaOf(key);
  const isSelected = (name: string): boolean => (key ? name === key || name.startsWith(`${key}.`) : name !== 'enabled');
  const removals = Object.fromEntries([...SETTING_SCHEMAS.keys()].filter(isSelected).map((name) => [name, undefined]));
  const file = writeSettings(layerOf(flags), projectToChange(), process.env, removals);
  print(plainText(`Reset ${key ?? 'the settings'} in ${file}`));
}

function withKeyMasked(settings: Settings): Settings {
  return { ...settings, orchestrator_api_key: settings.orchestrator_api_key && MASK };
}

function layerOf({ user, team }: LayerFlags): Layer {
  if (user) return 'user';
  return team ? 'team' : 'project';
}

function shown(value: unknown): string {
  return plainText(JSON.stringify(value ?? null));
}
