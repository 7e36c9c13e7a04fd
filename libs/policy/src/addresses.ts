import ipaddr from 'ipaddr.js';

/** False for loopback, private, link-local and every other special range, also when wrapped in IPv6. */
export const isPublicAddress = (address: string): boolean =>
  ipaddr.isValid(address) && ipaddr.process(address).range() === 'unicast';

export interface GitRemote {
  protocol: 'https' | 'ssh';
  host: string;
  port: string;
}

const USER = '(?:\\w[\\w.-]*@)?';
const HOST = '(?<host>[a-z0-9][a-z0-9.-]*)';
const PATH = '[\\w.~/+%-]+';
const URL_FORM = new RegExp(`^(?<protocol>https|ssh)://${USER}${HOST}(?::(?<port>\\d{1,5}))?/${PATH}$`, 'i');
const SCP_FORM = new RegExp(`^${USER}${HOST}:(?!//)${PATH}$`, 'i');

/** The only git sources that a member may name. The forms are narrow, so that git cannot read another host in them. */
export function parseGitRemote(url: string): GitRemote | null {
  const parts = (URL_FORM.exec(url) ?? SCP_FORM.exec(url))?.groups;
  if (!parts?.host) return null;
  const protocol = parts.protocol?.toLowerCase() === 'https' ? 'https' : 'ssh';
  return { protocol, host: parts.host.toLowerCase(), port: parts.port ?? (protocol === 'https' ? '443' : '22') };
}
