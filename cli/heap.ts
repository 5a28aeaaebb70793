import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with memory to spare, V8 lets decoded pages pile up to four times what is in use. This trades some CPU
 * time for half the memory. It changes the whole process, so the library does not do it.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=25');
  setFlagsFromString('--semi-space-growth-factor=1');
}
