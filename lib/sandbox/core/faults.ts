import { isObject, Refusal, type Call } from './service.js';

const NAMES: Record<number, string> = {
  400: 'badRequest',
  403: 'forbidden',
  404: 'itemNotFound',
  409: 'conflictingRequest',
};

/** An error as Nova and Cinder word it. */
export const fault = (code: number, message: string) =>
  new Refusal({ status: code, body: { [NAMES[code] ?? 'computeFault']: { code, message } } });

export const forbidden = (rule: string) => fault(403, `Policy doesn't allow ${rule} to be performed.`);

/** The handler that the body of a `POST …/action` names, and the argument for it. */
export function chooseAction<Action>({ body }: Call, actions: Record<string, Action>) {
  const [name = '', argument] = (isObject(body) && Object.entries(body)[0]) || [];
  if (!Object.hasOwn(actions, name)) throw fault(400, `There is no such action: ${name}`);
  return [actions[name]!, (isObject(argument) ? argument : {}) as Record<string, string | undefined>] as const;
}
