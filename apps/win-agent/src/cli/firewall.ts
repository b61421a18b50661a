// The agent has one inbound rule for each port. If it cannot change a rule, it returns the command for an administrator.
import { runTool } from '@deskwire/runtime/windows-tools';

function ruleName(port: number): string {
  return `Deskwire-agent-${port}`;
}

function netsh(verb: string, port: number, ...more: string[]): { done: boolean; command: string } {
  const args = ['advfirewall', 'firewall', verb, 'rule', `name=${ruleName(port)}`, ...more];
  const { ok, output } = runTool('netsh', args);
  return { done: ok && output !== '', command: `netsh ${args.join(' ')}` };
}

/** The rule covers every profile, since Windows counts Hyper-V's Default Switch as a public network. */
export function openFirewall(port: number): string | undefined {
  if (netsh('show', port).done) return undefined;
  const rule = ['dir=in', 'action=allow', 'protocol=TCP', `localport=${port}`, 'remoteip=localsubnet', 'profile=any'];
  const { done, command } = netsh('add', port, ...rule);
  return done ? undefined : command;
}

export function closeFirewall(port: number): string | undefined {
  if (!netsh('show', port).done) return undefined;
  const { done, command } = netsh('delete', port);
  return done ? undefined : command;
}
