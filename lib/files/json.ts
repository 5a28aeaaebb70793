/** For JSON and YAML alike. Real input nests a few dozen levels, and code that recurses overflows at a few thousand. */
export const MAX_DEPTH = 500;
export const TOO_DEEP = `it is nested too deeply (more than ${MAX_DEPTH} levels)`;

/** Where the string that opens here closes. Most of a reply is strings, and `indexOf` crosses them fastest. */
function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Looks at the text, so that nothing is built for input that is refused. */
function isTooDeep(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > MAX_DEPTH) return true;
  }
  return false;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = 0; at < offset; at++) if (text[at] === '\n') line++;
  return line;
}

/** Throws what `refusal` makes of the cause, which never quotes the text: that could hold a password. */
export function parseJson(text: string, refusal: (cause: string) => Error): unknown {
  if (isTooDeep(text)) throw refusal(TOO_DEEP);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (text.trim() === '') throw refusal('it is empty');
    const offset = /JSON at position (\d+)(?: \(line.*\))?$/.exec(String(error))?.[1];
    const where = offset && text.includes('\n') ? ` at line ${lineAt(text, Number(offset))}` : '';
    throw refusal(`it is not valid JSON${where}`);
  }
}
