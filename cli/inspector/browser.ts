import { say } from '../output/write.js';

/** Opens the user's browser, which may outlive this process. Failure is only worth a hint. */
export async function openBrowser(url: string): Promise<void> {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  const hint = (): void =>
    say(`No browser could be opened. Open the URL yourself; over SSH, forward port ${new URL(url).port} first.`);
  const mac = process.platform === 'darwin';
  // With no desktop, xdg-open would start a text browser that nobody sees.
  if (!mac && !BROWSER && !DISPLAY && !WAYLAND_DISPLAY) return hint();
  try {
    const { $ } = await import('zx/core');
    const opener = BROWSER?.split(':')[0] || (mac ? 'open' : 'xdg-open');
    // The real environment, even under the demo: it says where the desktop is. The browser needs no cloud's secrets.
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OS|JUJU)_/.test(name)));
    const shell = $({ env, detached: true, stdio: 'ignore', quiet: true });
    // In the background, because some openers last as long as the browser. One that fails at once is noticed.
    await shell`${opener} ${url} & sleep 0.3; kill -0 $! || wait $!`;
  } catch {
    hint();
  }
}
