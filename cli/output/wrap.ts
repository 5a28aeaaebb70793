// A terminal breaks a long line wherever it ends. This breaks it between words first.
import { Help } from 'commander';
import { withShortUuids } from '../../lib/text.js';

const SHELL_WORD = String.raw`(?:[\w@%+=:,./-]|'[^']*'|\\')+`;
const PROGRAM =
  'openstack|kubectl|kops|juju|unmoor(?= (?:destroy-|kill-|remove-|empty-|sweep|survey|why|inspect|demo))';
/** A command is a whole line, or ends one after a colon. A name from the cloud cannot pass for one: its id follows it. */
const WITH_COMMAND = new RegExp(String.raw`^(\s*(?:\$ )?|.*?: )((?:${PROGRAM})(?: ${SHELL_WORD})+)$`);
const MARGIN = /^[ │]*(?:[└├]─ )?/;
/** No printable line has this character, so it can stand for a space that must not break. */
const GLUE = '\0';

const boxes = Object.assign(new Help(), { minWidthToWrap: 1 });
const rowsOf = (text: string, width: number): string[] => boxes.boxWrap(text, width).split('\n');

/** A name that no row can hold is shortened. Its id follows it, whole. */
function fittedName(name: string, width: number): string {
  if (name.length <= width) return name;
  const short = withShortUuids(name);
  return short.length <= width ? short : `${short.slice(0, width / 2 - 1)}…${short.slice(-width / 2)}`;
}

function wrapProse(line: string, columns: number): string[] {
  const [margin] = MARGIN.exec(line)!;
  const hanging = margin.replace('├─', '│ ').replace('└─', '  ');
  const width = columns - margin.length;
  const text = line.slice(margin.length).replace(/(?<=^| )"\S+"\S?/g, (name) => fittedName(name, width));
  return rowsOf(text, width).map((row, index) => {
    // An id that is alone on its row must not look like the next item.
    const lead = index === 0 ? margin : margin && /^\(\S+\)$/.test(row) ? `${hanging}  ` : hanging;
    return lead.length + row.length > columns ? row : lead + row;
  });
}

/** With a backslash at each break, so that it still works when pasted. A flag stays with its value. */
function wrapCommand(command: string, indent: string, columns: number): string[] {
  const words = command.match(new RegExp(SHELL_WORD, 'g'))!.map((word) => word.replaceAll(' ', GLUE));
  const glued = words.join(' ').replace(/( --[\w-]+) (?!-)/g, `$1${GLUE}`);
  const hanging = ' '.repeat(indent.length + 2);
  return rowsOf(glued, columns - hanging.length - 2).map(
    (row, index, { length }) =>
      `${index === 0 ? indent : hanging}${row.replaceAll(GLUE, ' ')}${index < length - 1 ? ' \\' : ''}`,
  );
}

export function wrap(line: string, columns: number): string[] {
  if (line.length <= columns) return [line];
  const [, lead, command] = WITH_COMMAND.exec(line) ?? [];
  if (lead === undefined || command === undefined) return wrapProse(line, columns);
  if (!lead.endsWith(': ')) return wrapCommand(command, lead, columns);
  return [...wrapProse(lead.trimEnd(), columns), ...wrapCommand(command, `${/^ */.exec(lead)![0]}  `, columns)];
}
