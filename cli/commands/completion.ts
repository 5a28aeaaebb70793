import { command } from '../declare/command.js';

export const completion = command({
  name: 'completion',
  description: 'print the script that completes commands, flags and cloud names in a shell',
  example: 'completion bash > ~/.local/share/bash-completion/completions/unmoor',
  argument: { usage: '<shell>', help: 'the shell', choices: ['bash', 'zsh', 'fish'] },
  flags: {},
  run: async (shell: string) => (await import('../completion.js')).printScript(shell),
});
