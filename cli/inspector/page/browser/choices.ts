import { splitRemark } from '../../../../lib/text.js';
import { h, type Content, type Tag } from './draw.js';

/** What the viewer has chosen. A control names one of these in `data-set`, and its new value in `data-to`. */
export const choices = {
  actor: '',
  /** The dotted path of the state that is open in the chart. Empty follows the run. */
  opened: '',
  kind: '',
  result: '',
  search: '',
  /** Commands as a JSON array: those last copied, and those that the browser would not copy. */
  copied: '',
  uncopied: '',
};
export type Choice = keyof typeof choices;

/** By the name of a long list, how much of it to show, once the viewer has asked for more. */
export const lengths = new Map<string, number>();

export const sets = (choice: Choice, to: string) => ({ 'data-set': choice, 'data-to': to });

export const toggle = (selector: string, choice: Choice, to: string, pressed: boolean, ...content: Content[]): Tag =>
  h(selector, { type: 'button', 'aria-pressed': `${pressed}`, ...sets(choice, to) }, content);

/** The start of a long list, and the button that shows more of it. */
export function capped<T>(all: readonly T[], list: string, step: number): [T[], Content] {
  const count = lengths.get(list) ?? step;
  const hidden = all.length - count;
  // Each press doubles what is shown, so that the end of any list is a few presses away.
  const added = Math.max(count, 10);
  const label = hidden > added ? `Show ${added} more of ${hidden}` : `Show ${hidden} more`;
  const more = { type: 'button', 'data-list': list, 'data-to': count + added };
  return [all.slice(0, count), hidden > 0 && h('button.more', more, label)];
}

function copyButton(commands: string[], label = 'Copy'): Tag {
  const text = JSON.stringify(commands);
  const says = choices.copied === text ? 'Copied' : choices.uncopied === text ? 'Select it to copy' : label;
  return h('button.copy', { type: 'button', 'data-copy': text, 'aria-live': 'polite' }, says);
}

export function commandList(lines: string[], list: string, most: number): Content {
  const split = lines.map(splitRemark);
  const [shown, more] = capped(split, list, most);
  return [
    shown.map(({ command, remark }) => [
      h('div.command', {}, h('code', {}, command), copyButton([command])),
      !!remark && h('p.rest', {}, `(${remark})`),
    ]),
    lines.length > 1 &&
      h(
        'p.rest',
        {},
        more,
        ' ',
        copyButton(
          split.map(({ command }) => command),
          `Copy all ${lines.length}`,
        ),
      ),
  ];
}
