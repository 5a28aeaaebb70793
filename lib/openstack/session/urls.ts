/** A URL with a user or password in it is refused, because URLs are shown in messages and logs. */
export function parseHttpUrl(text: string, base?: string): URL | undefined {
  if (!URL.canParse(text, base)) return undefined;
  const url = new URL(text, base);
  return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

export const withoutTrailingSlash = (text: string): string => text.replace(/\/+$/, '');

/** The root of Keystone's version 3 API, under whatever path prefix the cloud uses. */
export const identityUrl = ({ origin, pathname }: URL): string =>
  `${origin}${withoutTrailingSlash(pathname).replace(/\/v3(\.\d+)?$/, '')}/v3`;
