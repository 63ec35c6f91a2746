// A pattern may come from an untrusted repository, so matching never backtracks. The pattern is read once, and a bit
// set tracks every position in the path that it can have reached: bit N means that N characters have matched.
type Positions = bigint;

const TOKEN = /(?<=^|[/{,])\*\*+\/|\*+|\[(?:[^[\]\\/]|\\.)+\]|\\?./gsu;
const CLASS_ITEM = /\\?(.)(?:-\\?(.))?/gsu;

/** Whether a relative path, or a folder above it, matches a glob with `*`, `**`, `?`, `[a-z]`, `{a,b}` and `\`. */
export function globMatcher(glob: string): (path: string) => boolean {
  // `docs/**` also matches `docs` itself, but `src/*/**` must not match the files that lie directly in `src`.
  const tokens = escapeLoneBraces(`${glob.replace(/(?<!\*)\*\/\*\*$/, '*/*')}/`.match(TOKEN) ?? []);
  return (path) => {
    const advance = stepperOver([...`${path}/`]);
    const choices: { start: Positions; ends: Positions }[] = [];
    let reached = 1n;
    for (const token of tokens) {
      const choice = choices.at(-1);
      if (token === '{') {
        choices.push({ start: reached, ends: 0n });
      } else if (choice && token === ',') {
        choice.ends |= reached;
        reached = choice.start;
      } else if (choice && token === '}') {
        reached |= choice.ends;
        choices.pop();
      } else {
        reached &&= advance(reached, token);
      }
    }
    return reached !== 0n;
  };
}

// Braces mean alternatives only as a pair with a comma inside. All others are escaped, to match literally.
function escapeLoneBraces(tokens: string[]): string[] {
  const escaped = tokens.map((token) => (token === '{' || token === '}' ? `\\${token}` : token));
  const open: { index: number; hasComma: boolean }[] = [];
  tokens.forEach((token, index) => {
    const pair = open.at(-1);
    if (token === '{') open.push({ index, hasComma: false });
    else if (pair && token === ',') pair.hasComma = true;
    else if (pair && token === '}' && open.pop()?.hasComma) [escaped[pair.index], escaped[index]] = ['{', '}'];
  });
  return escaped;
}

function stepperOver(characters: string[]): (from: Positions, token: string) => Positions {
  const places = new Map<string, Positions>();
  characters.forEach((character, index) => {
    places.set(character, (places.get(character) ?? 0n) | (1n << BigInt(index)));
  });
  const slashes = places.get('/') ?? 0n;
  const inNames = ((1n << BigInt(characters.length)) - 1n) ^ slashes;
  const past = (from: Positions, character: string): Positions => (from & (places.get(character) ?? 0n)) << 1n;
  return (from, token) => {
    if (token === '?') return (from & inNames) << 1n;
    // `from | -from` is every position from the first one on.
    if (token.startsWith('**') && token.endsWith('/')) return from | past(from | -from, '/');
    // `*` reaches every position up to the next slash. The addition's carry runs through exactly those bits.
    if (token.startsWith('*')) return from | ((inNames + (from & inNames)) ^ inNames);
    if (!token.startsWith('[') || token === '[') return past(from, token.replace(/^\\/, ''));
    const members = [...places.keys()].filter(classTest(token));
    // Brackets may also be part of a file's name, as in `app/[id]/page.tsx`, so they match literally too.
    return members.reduce((ends, member) => ends | past(from & inNames, member), [...token].reduce(past, from));
  };
}

function classTest(token: string): (character: string) => boolean {
  const isNegated = /^\[[!^]/.test(token);
  const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(CLASS_ITEM)];
  return (character) => isNegated !== ranges.some(([, low = '', high = low]) => low <= character && character <= high);
}
