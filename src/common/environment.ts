/** A caller's environment. It is passed around because one process may answer for many callers. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function homeFolder(env: Environment): string {
  // Loaded only when needed, as the hook pays for each module.
  return env.HOME || process.getBuiltinModule('node:os').homedir();
}
