import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs a program to its end, and returns its standard output. A failure has the end of all that it wrote. */
export async function run([program, ...args], { input, env } = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  let [output, all] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    all += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    all += text;
  });
  child.stdin.on('error', () => {}).end(input);
  const [code, signal] = await once(child, 'close');
  if (code !== 0) throw new Error(`${[program, ...args].join(' ')} ended with ${signal ?? code}:\n${all.slice(-6000)}`);
  return output;
}
