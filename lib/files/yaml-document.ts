import { Composer, Lexer, Parser, type CST, type ErrorCode, type LineCounter, type ParsedNode } from 'yaml';
import { MAX_DEPTH, TOO_DEEP } from './json.js';

/** The parser takes a few hundred bytes for each, so a file's size alone does not bound its cost. */
const MAX_TOKENS = 1_000_000;

export type Malformed = (offset: number, cause: string) => Error;

// The parser's own messages quote the source, which may be a password.
const causes: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts no known escape; use single quotes',
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BAD_SCALAR_START: 'a value that starts with this character needs quotes',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value that holds ": " needs quotes',
  MISSING_CHAR: 'a closing quote, a colon or a comma is missing, or the indentation is wrong',
  MULTILINE_IMPLICIT_KEY: 'a key is not followed by a colon and an ordinary space',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'a tab is used to indent',
};

/** Feeds the parser by hand, to stop at a limit and not at the end of the file. */
function* tokensOf(text: string, lines: LineCounter, malformed: Malformed): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return;
    }
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > MAX_DEPTH + 2) throw malformed(parser.offset, TOO_DEEP);
    if (++count > MAX_TOKENS) throw malformed(parser.offset, `it has more than ${MAX_TOKENS} YAML tokens`);
  }
  yield* parser.end();
}

/** The parser makes an Error for every fault, and in a file full of them their stacks take most of the time. */
function withoutStacks<T>(work: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The syntax tree of a text's one document, with every scalar as text and aliases unresolved. */
export function readDocument(text: string, lines: LineCounter, malformed: Malformed): ParsedNode | null {
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  const documents = composer.compose(tokensOf(text, lines, malformed), true, text.length);
  const [document, second] = withoutStacks(() => [documents.next().value, documents.next().value]);
  const error = document?.errors[0];
  if (error) throw malformed(error.pos[0], causes[error.code] ?? 'this is not valid YAML or JSON');
  if (second) throw malformed(second.range[0], 'a second document starts here');
  return document?.contents ?? null;
}
