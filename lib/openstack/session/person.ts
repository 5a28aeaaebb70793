import { LoginRefused } from './login.js';

/** Whoever can help with a login. Each is absent where there is nobody. */
export interface Person {
  askSecret?: ((question: string) => Promise<string>) | undefined;
  tell?: ((line: string) => void) | undefined;
}

/** A secret from the settings, or else from the person. An empty one is not sent, since that could lock the account. */
export async function secretOf(key: 'password' | 'passcode', given: string | undefined, whose: string, person: Person) {
  const what = key === 'password' ? 'Password' : 'One-time passcode';
  const secret = given ?? (await person.askSecret?.(`${what} of ${whose}:`));
  if (secret) return secret;
  throw new LoginRefused(`it needs a ${key}. Type one at a terminal, or set OS_${key.toUpperCase()}`);
}
