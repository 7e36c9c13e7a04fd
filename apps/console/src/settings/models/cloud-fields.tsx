import { CLOUD_KEY_TYPES, type Cloud, type CloudKey, type Provider, type ProviderChanges } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { Field, type FormValues, Lines, Select } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';

export const CLOUD_NAMES: Record<Cloud['name'], string> = {
  bedrock: 'Amazon Bedrock',
  'bedrock-mantle': 'Amazon Bedrock (Mantle)',
  vertex: 'Google Vertex AI',
  azure: 'Microsoft Azure',
};

const SECRET = { type: 'password', autoComplete: 'new-password', required: true };

function cloudIn(name: Cloud['name'], entered: FormValues): Cloud {
  if (name === 'azure') return { name, resource: entered.text('resource') };
  const region = entered.text('region');
  return name === 'vertex' ? { name, region, project: entered.text('project') } : { name, region };
}

function keyIn(type: CloudKey['type'], entered: FormValues): CloudKey {
  const id = entered.text('keyId');
  const secret = entered.text('secret');
  if (type === 'aws') return { type, accessKeyId: id, secretAccessKey: secret };
  if (type === 'entra') return { type, tenantId: entered.text('tenant'), clientId: id, clientSecret: secret };
  try {
    // The server checks what it holds.
    return JSON.parse(secret);
  } catch {
    throw new Error(t('Paste the whole of the key’s JSON file.'));
  }
}

/** What `CloudFields` holds. */
export function cloudChangesIn(name: Cloud['name'], entered: FormValues): ProviderChanges {
  const source = entered.text('source');
  return {
    cloud: cloudIn(name, entered),
    ...(source === 'ambient' && { ambientCredentials: true }),
    ...(source === 'cloudKey' && { cloudKey: keyIn(CLOUD_KEY_TYPES[name], entered) }),
    ...(source === 'apiKey' && { apiKey: entered.text('secret') }),
  };
}

function KeyFields({ type }: { type: CloudKey['type'] }): ReactNode {
  const hint = t('It is stored encrypted, and never shown again.');
  if (type === 'service_account')
    return (
      <Lines
        label={t('The service account’s JSON key')}
        hint={hint}
        name="secret"
        fills="cloudKey apiKey"
        rows={4}
        required
      />
    );
  return (
    <>
      {type === 'entra' && <Field label={t('Tenant ID')} name="tenant" fills="tenantId" required />}
      <div className="pair">
        <Field
          label={type === 'aws' ? t('Access key ID') : t('Client ID')}
          name="keyId"
          fills="accessKeyId clientId"
          required
        />
        <Field
          label={type === 'aws' ? t('Secret access key') : t('Client secret')}
          hint={hint}
          name="secret"
          fills="cloudKey apiKey"
          {...SECRET}
        />
      </div>
    </>
  );
}

/** Where in a cloud a provider is, and how Muster signs in there. */
export function CloudFields({ name, provider }: { name: Cloud['name']; provider?: Provider }): ReactNode {
  const [source, setSource] = useState(provider ? 'kept' : 'cloudKey');
  const type = CLOUD_KEY_TYPES[name];
  const { region, project, resource }: Record<string, string | undefined> = provider?.cloud ?? {};
  const keyName = {
    aws: t('An access key'),
    service_account: t('A service account'),
    entra: t('An Entra application'),
  };
  const kept = provider?.ambientCredentials ? t('The server’s own credentials, as before') : t('As before');
  const sources: [string, string][] = [
    ['kept', kept],
    ['cloudKey', keyName[type]],
    ['apiKey', t('An API key')],
    ['ambient', t('The server’s own credentials, such as its role')],
  ];
  return (
    <>
      <div className="pair">
        {name === 'vertex' && <Field label={t('Project')} name="project" defaultValue={project} required />}
        {name === 'azure' ? (
          <Field label={t('Resource')} name="resource" defaultValue={resource} required />
        ) : (
          <Field
            label={t('Region')}
            name="region"
            defaultValue={region}
            placeholder={name === 'vertex' ? 'global' : 'us-east-1'}
            required
          />
        )}
      </div>
      <Select
        label={t('Sign in with')}
        name="source"
        value={source}
        onChange={({ target }) => setSource(target.value)}
        options={sources.filter(
          ([value]) => (value !== 'kept' || provider) && (value !== 'apiKey' || name !== 'vertex'),
        )}
      />
      {source === 'cloudKey' && <KeyFields type={type} />}
      {source === 'apiKey' && <Field label={t('API key')} name="secret" fills="cloudKey apiKey" {...SECRET} />}
    </>
  );
}
