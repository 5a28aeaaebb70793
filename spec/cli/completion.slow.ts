import test from 'ava';
import { shellCommand } from '../../lib/text.js';
import { asCloud, atTerminal, PLUGIN, runProgram, unmoor } from '../support/command.js';

const MAIN = shellCommand([process.execPath, PLUGIN.replace('juju-unmoor', 'main')]);

/** What bash offers at the end of this line. The two functions stand in for those of bash-completion and readline. */
async function offered(t, line: string) {
  const script = `unmoor() { ${MAIN} "$@"; }
    _get_comp_words_by_ref() { words=("\${COMP_WORDS[@]}"); cword=$COMP_CWORD; cur=\${words[cword]}; prev=\${words[cword-1]}; }
    compopt() { :; }
    source <(unmoor completion bash)
    COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    $(complete -p unmoor | sed -E 's/.* -F (\\S+) .*/\\1/')
    printf '%s\\n' "\${COMPREPLY[@]}"`;
  const { stdout } = await runProgram(t, ['bash', '-c', script, 'bash', ...line.split(' ')], asCloud(t, {}));
  return stdout.split('\n').filter(Boolean);
}

test('bash completes commands, flags, their choices and the names of clouds', async (t) => {
  t.deepEqual(await offered(t, 'unmoor destroy-c'), ['destroy-controller', 'destroy-cluster']);
  t.deepEqual(await offered(t, 'unmoor sweep --o'), [
    '--os-cloud',
    '--os-region-name',
    '--os-project-name',
    '--os-project-id',
    '--older-than',
  ]);
  t.deepEqual(await offered(t, 'unmoor sweep --unl'), []);
  t.deepEqual(await offered(t, 'unmoor survey -f j'), ['json']);
  t.deepEqual(await offered(t, 'unmoor --os-cloud p'), ['prod']);
  t.deepEqual(await offered(t, 'unmoor --os-cloud prod su'), ['survey']);
});

test('zsh and fish have a script, and no other shell', async (t) => {
  t.regex((await unmoor(t, ['completion', 'zsh'])).stdout, /^#compdef unmoor/);
  t.regex((await unmoor(t, ['completion', 'fish'])).stdout, /^complete -c unmoor/m);
  t.like(await unmoor(t, ['completion', 'csh']), { exitCode: 2 });
});

test('no line of any help is longer than 80 columns', async (t) => {
  for (const words of [[], ['destroy-cluster'], ['destroy-controller']]) {
    const { screen } = await atTerminal(t, [...words, '--help']).ended;
    t.regex(screen, words.length > 0 ? /\nWhich cloud:\n[^]*\nExample:\n/ : /\nTo remove other things:\n/);
    t.deepEqual(
      screen.split('\n').filter(({ length }) => length > 80),
      [],
    );
  }
});
