import { routes, type SkillCheck, type SkillInFull } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { useAction, useApi } from '../../api/hooks.ts';
import { useWorkspaces } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { Code } from '../../text/code.tsx';
import { Button } from '../../ui/button.tsx';
import { Card, Empty, Item, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { BareSelect, Checkbox, Form } from '../../ui/form.tsx';
import { size } from '../../words/format.ts';
import { t } from '../../words/t.ts';
import { AddSkillDialog } from './add-skill.tsx';
import { useOwner, Warnings } from './owners.tsx';

function Stored({ skill, onClose }: { skill: SkillInFull; onClose(): void }): ReactNode {
  const { id: skillId, name, markdown, files } = skill;
  const remove = useAction(async () => {
    const text = t('Its text and its files are removed.');
    if (!(await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))) return;
    await client.call(routes.deleteSkill, { params: { skillId } });
    onClose();
  });
  return (
    <div className="fields">
      <Code text={markdown} language="markdown" />
      <ul className="items">
        {files.map((file) => (
          <Item key={file.path} title={<code className="wrapped">{file.path}</code>}>
            {size(file.size)}
          </Item>
        ))}
      </ul>
      <div className="cluster actions">
        {useOwner(skill).mayChange && <Button onClick={() => remove.mutate()}>{t('Remove')}</Button>}
      </div>
    </div>
  );
}

const StoredDialog = ({ name, skillId, onClose }: { name: string; skillId: string; onClose(): void }): ReactNode => (
  <Dialog title={name} shape="wide" onClose={onClose}>
    <Loaded query={useApi(routes.getSkill, { params: { skillId } })}>
      {(skill) => <Stored skill={skill} onClose={onClose} />}
    </Loaded>
  </Dialog>
);

function SkillItem({ skill }: { skill: SkillCheck['items'][number] }): ReactNode {
  const { id, name, description, source, path, inPrompt, problem, warnings } = skill;
  const [isOpen, setOpen] = useState(false);
  const from = {
    personal: t('Only me'),
    workspace: t('Workspace'),
    team: t('The whole team'),
    plugin: t('Plugin'),
    folder: path,
    built_in: t('Built in'),
  }[source];
  const detail = (
    <>
      {[from, description].filter(Boolean).join(' · ')}
      {[problem ?? [], warnings].flat().map((remark) => (
        <div key={remark} className="warn">
          {remark}
        </div>
      ))}
    </>
  );
  return (
    <Item title={name} detail={detail}>
      <span className={inPrompt ? 'badge good' : 'badge warn'}>
        {inPrompt ? t('In the prompt') : t('Not in the prompt')}
      </span>
      {id && (
        <Button look="quiet" aria-label={t('Open {name}', { name })} onClick={() => setOpen(true)}>
          {t('Open')}
        </Button>
      )}
      {id && isOpen && <StoredDialog name={name} skillId={id} onClose={() => setOpen(false)} />}
    </Item>
  );
}

const Checked = ({ id }: { id: string }): ReactNode => (
  <Loaded query={useApi(routes.checkSkills, { params: { id } }, { staleTime: 0 })}>
    {({ items, notes }) => (
      <>
        <Warnings warnings={notes} />
        <ul className="items">
          {items.map((skill) => (
            <SkillItem key={skill.id ?? skill.path ?? skill.source + skill.name} skill={skill} />
          ))}
        </ul>
      </>
    )}
  </Loaded>
);

export function SkillsPage(): ReactNode {
  const workspaces = useWorkspaces();
  const settings = useApi(routes.getSettings, {});
  const { role } = useMe();
  const [chosen, choose] = useState<string>();
  const [isAdding, setAdding] = useState(false);
  const id = chosen ?? workspaces.data?.[0]?.id;
  const actions = (
    <>
      {id && (
        <BareSelect
          aria-label={t('Workspace')}
          value={id}
          onChange={({ target }) => choose(target.value)}
          options={(workspaces.data ?? []).map((one) => [one.id, one.name])}
        />
      )}
      {role !== 'viewer' && (
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t('Add a skill')}
        </Button>
      )}
    </>
  );
  return (
    <>
      <Card
        title={t('Skills')}
        about={t('The model is told each one’s description, and loads the rest when it fits.')}
        actions={actions}
      >
        <Loaded query={workspaces}>
          {() =>
            id ? <Checked id={id} /> : <Empty>{t('Skills are listed for a workspace, and you have none yet.')}</Empty>
          }
        </Loaded>
        {isAdding && <AddSkillDialog workspaceId={id} onClose={() => setAdding(false)} />}
      </Card>
      <Card title={t('The whole team')}>
        <Loaded query={settings}>
          {(team) => (
            <Form
              of={team}
              locked={role !== 'admin'}
              onSubmit={(entered, save) => save(routes.updateSettings, { body: { skills: entered.checked('skills') } })}
            >
              <Checkbox label={t('Sessions have skills')} name="skills" defaultChecked={team.skills} />
            </Form>
          )}
        </Loaded>
      </Card>
    </>
  );
}
