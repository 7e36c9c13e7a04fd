import { Month, type Repricing, routes, type Statement } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { useApi, usePages } from '../../api/hooks.ts';
import { POLL_MS } from '../../api/lists.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Listed, Loaded, More } from '../../ui/card.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field, Form, type FormValues } from '../../ui/form.tsx';
import { Table } from '../../ui/table.tsx';
import { Cost, CsvLink } from '../../usage/cells.tsx';
import { compact, costText, dollars } from '../../words/format.ts';
import { t } from '../../words/t.ts';

const signed = (usd: string): string =>
  Number(usd) ? `${Number(usd) < 0 ? '−' : '+'}${dollars(Math.abs(Number(usd)))}` : '–';

const Lines = ({ statement: { lines, total, adjustments } }: { statement: Statement }): ReactNode => (
  <>
    <Table
      label={t('Statement')}
      rows={[
        ...lines.map((line) => ({ ...line, key: `:${line.label ?? ''}`, label: line.label ?? t('No label') })),
        { ...total, key: 'total', label: t('In total'), workspaces: [] },
      ]}
      keyOf={({ key }) => key}
      columns={[
        [
          t('Label'),
          ({ label, workspaces }) => (
            <span key="label" title={workspaces.join(', ')}>
              {label}
            </span>
          ),
        ],
        [t('Calls'), ({ calls }) => compact(calls)],
        [t('As recorded'), ({ recordedUsd }) => costText(recordedUsd)],
        [t('Adjustments'), ({ adjustmentUsd }) => signed(adjustmentUsd)],
        [t('Cost'), (line) => <Cost key="cost" of={line} />],
      ]}
    />
    {adjustments.map(({ repricingId, model, reason, adjustmentUsd }) => (
      <p key={repricingId} className="muted small wrapped">
        {signed(adjustmentUsd)} · {model} · {reason}
      </p>
    ))}
  </>
);

function StatementCard({ timeZone }: { timeZone: string }): ReactNode {
  // Sweden writes a month as ISO 8601 does.
  const [month, setMonth] = useState(() => new Date().toLocaleDateString('sv', { timeZone }).slice(0, 7));
  const statement = useApi(routes.getStatement, { query: { month } }, { refetchInterval: POLL_MS });
  return (
    <Card
      title={t('Statement')}
      about={t('A month’s cost, by the label in each workspace’s settings.')}
      actions={
        <>
          <input
            type="month"
            aria-label={t('Month')}
            defaultValue={month}
            onChange={({ target }) => setMonth(Month.safeParse(target.value).data ?? month)}
          />
          <CsvLink href={client.urlOf(routes.exportStatement, { query: { month } })} />
        </>
      }
    >
      <Loaded query={statement}>{(data) => <Lines statement={data} />}</Loaded>
    </Card>
  );
}

function RepricingDialog({ onClose }: { onClose(): void }): ReactNode {
  async function reprice(entered: FormValues): Promise<void> {
    const [input = '', output = '', cacheRead, cacheWrite, reasoning] = [
      'input',
      'output',
      'cacheRead',
      'cacheWrite',
      'reasoning',
    ].map((name) => entered.usd(name));
    const body = {
      model: entered.text('model'),
      from: entered.text('from'),
      to: entered.text('to'),
      reason: entered.text('reason'),
      prices: { input, output, cacheRead, cacheWrite, reasoning },
    };
    await client.call(routes.createRepricing, { body });
    onClose();
  }
  return (
    <Dialog title={t('Correct a price')} onClose={onClose}>
      <Form action={t('Reprice')} onSubmit={reprice}>
        <Field label={t('Model')} name="model" placeholder="provider/model" required />
        <div className="pair">
          <Field label={t('First day')} name="from" type="date" required />
          <Field label={t('Last day')} name="to" type="date" required />
          <Field label={t('Input price')} hint={t('US dollars a million tokens')} name="input" required />
          <Field label={t('Output price')} name="output" required />
          <Field label={t('Cache read price')} name="cacheRead" />
          <Field label={t('Cache write price')} name="cacheWrite" />
          <Field label={t('Reasoning price')} name="reasoning" />
        </div>
        <Field label={t('Reason')} name="reason" maxLength={500} required />
      </Form>
    </Dialog>
  );
}

const RepricingItem = ({
  of: { model, from, to, reason, warnings, status, adjustmentUsd },
}: {
  of: Repricing;
}): ReactNode => (
  <Item title={`${model} · ${from} – ${to}`} detail={[reason, ...warnings].join(' · ')}>
    {status === 'running' ? <span className="badge">{t('Running')}</span> : signed(adjustmentUsd)}
  </Item>
);

function Repricings(): ReactNode {
  const repricings = usePages(routes.listRepricings, { query: { limit: 20 } }, { refetchInterval: POLL_MS });
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title={t('Repricings')}
      about={t('They correct past calls. Later calls use the price in the provider’s settings.')}
      actions={<Button onClick={() => setAdding(true)}>{t('Correct a price')}</Button>}
    >
      <Listed query={repricings} ifNone={t('No price has been corrected.')}>
        {(one) => <RepricingItem key={one.id} of={one} />}
      </Listed>
      <More query={repricings} />
      {isAdding && <RepricingDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}

export function BillingPage(): ReactNode {
  const settings = useApi(routes.getSettings, {});
  return (
    <Loaded query={settings}>
      {(team) => (
        <>
          <StatementCard timeZone={team.billingTimeZone} />
          <Repricings />
          <Card title={t('Time zone')} about={t('The days and months of usage and budgets begin there.')}>
            <Form
              of={team}
              onSubmit={(entered, save) =>
                save(routes.updateSettings, { body: { billingTimeZone: entered.text('zone') } })
              }
            >
              <Field
                label={t('Billing time zone')}
                name="zone"
                fills="billingTimeZone"
                list="zones"
                defaultValue={team.billingTimeZone}
                required
              />
              <datalist id="zones">
                {Intl.supportedValuesOf('timeZone').map((zone) => (
                  <option key={zone} value={zone} />
                ))}
              </datalist>
            </Form>
          </Card>
        </>
      )}
    </Loaded>
  );
}
