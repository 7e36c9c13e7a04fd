import axe from 'axe-core';
import { useStack } from '../support.ts';
import { fillWithSamples } from './sample.ts';
import { click, seen, useBrowser } from './support.ts';
import { SCREENS, show, viewsOf } from './views.ts';

const stack = useStack();
const { open, stranger } = useBrowser(stack);
let views;
beforeAll(async () => {
  views = await viewsOf(stack, await fillWithSamples(stack));
});

async function faultsOf(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'] });
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const tooWide = [...document.querySelectorAll('html, main, .scrolling, .transcript, .dialog-body')].filter(
      (one) => one.scrollWidth > one.clientWidth + 1,
    );
    return [
      ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`)),
      ...tooWide.map((one) => `too wide: ${one.className}`),
    ];
  });
}

test.each(Object.entries(SCREENS))(
  'on the screen "%s", axe finds nothing serious on any page, and none is too wide',
  async (_, options) => {
    const signedOut = await stranger(options);
    await show(signedOut, ['/', 'Sign in to Muster']);
    const faults = await faultsOf(signedOut);
    const page = await open('/inbox', options);
    for (const [name, view] of Object.entries(views)) {
      await show(page, view);
      faults.push(...(await faultsOf(page)).map((fault) => `${name}: ${fault}`));
    }
    expect(faults).toEqual([]);
  },
  240_000,
);

test('that check finds a fault', async () => {
  const page = await stranger();
  await show(page, ['/', 'Sign in to Muster']);
  await page.evaluate(() => document.querySelector('label').remove());
  expect(await faultsOf(page)).toEqual([expect.stringMatching(/^label/)]);
});

test('on a phone, a session is reached by the drawer, and decided by touch', async () => {
  const page = await open('/new', SCREENS.phone);
  await click(page, 'Show the sessions');
  await click(page, /Share the counts/, 'link');
  await page.getByRole('button', { name: 'Redis' }).tap();
  await seen(page, 'Answered by admin');
});
