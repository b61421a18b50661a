import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClassicApp } from '@deskwire/testing/testbed/classic-app';
import { McpClient } from '@deskwire/testing/testbed/client';
import { startDotNetApp } from '@deskwire/testing/testbed/dotnet-app';
import { Testbed } from '@deskwire/testing/testbed/testbed';
import { expect } from 'vitest';
import { refIn, switchTo } from './harness.ts';
import { HOSTILE, test } from './system/harness.ts';

const PASSWORD = 'c0rrect "horse" 9';

function keep(client: McpClient, name: string, text: string) {
  mkdirSync(join(client.home, 'flows'), { recursive: true });
  writeFileSync(join(client.home, 'flows', `${name}.yaml`), text);
}

const clicksOn = (app: ClassicApp, target: string) => app.events({ type: 'notify', target, code: 0 }).length;
const fill = (target: string, value: string) => ({ tool: 'Act', args: { target, action: 'set_value', value } });

test('a Batch fills a form, and looks for a dialog only once an earlier step has opened it', async ({
  client,
  app,
}) => {
  const { text, image } = await client.call('Batch', {
    steps: [
      fill('Name', HOSTILE),
      { tool: 'Act', args: { target: 'I agree', action: 'toggle', value: 'on' } },
      { tool: 'Act', args: { target: 'Ask' } },
      { tool: 'Act', args: { target: 'Yes' } },
      { tool: 'Read', args: { target: 'Serial', window: app.title } },
      { tool: 'Screenshot' },
    ],
  });
  expect(text).toMatch(
    /^Result: 6 steps ran\.\n1\. Verified: .*\n2\. Verified: .*\n3\. Result: .*opened dialog "Confirm".*\n4\. /m,
  );
  expect(text).toContain('\n  1| A-1\n6. ');
  expect(image).toBeDefined();
  expect(await app.tell('state')).toMatchObject({ name: HOSTILE, agree: true });
  expect(app.events({ type: 'answer' })).toMatchObject([{ yes: true }]);

  await app.tell('limitLength', 3);
  const stopped = await client.refused('Batch', {
    steps: [fill('Notes', 'first'), fill('Name', 'too long'), { tool: 'Act', args: { target: 'Submit' } }],
  });
  expect(stopped).toMatch(
    /^CheckFailed: step 2 of 3 \(Act\) was NOT verified\. Before it, step 1 ran\. After it, step 3 did not run\.\n1\. Verified.*\n2\. NOT verified.*found "too"/,
  );
  expect(await app.tell('state')).toMatchObject({ notes: 'first', name: 'too' });
  expect(clicksOn(app, 'submit')).toBe(0);
});

test('a form that was recorded on one desktop replays on another, moved and resized, until a button is renamed', async ({
  testbed,
  client,
}) => {
  const second = Testbed.open();
  await using app = await ClassicApp.start(testbed, { title: 'Sign-up' });
  await switchTo(client, app);
  const tree = await client.ok('Snapshot');
  const canvas = await app.tell('rect', 'canvas');
  await client.ok('Act', { target: refIn(tree, 'Edit "Name'), action: 'set_value', value: '007' });
  await client.ok('Type', { loc: await app.centre('password'), text: PASSWORD });
  await client.refused('Act', { target: 'No such button' });
  await client.ok('MultiEdit', { labels: [[refIn(tree, 'Edit "Notes'), 'on\n${name} costs $5 #1']] });
  await client.ok('Click', { loc: await app.centre('agree') });
  await client.ok('Click', { loc: [canvas.left + 30, canvas.top + 40] });
  await client.ok('Batch', {
    steps: [
      { tool: 'Act', args: { target: 'Colour', action: 'select', value: 'Blue' } },
      { tool: 'Act', args: { target: 'Ask' } },
      { tool: 'Act', args: { target: 'Yes' } },
    ],
  });
  await client.ok('Act', { target: 'Submit', window: 'Sign-up' });
  const saved = await client.ok('Flow', { mode: 'save', name: 'sign-up' });
  const flow = readFileSync(join(client.home, 'flows', 'sign-up.yaml'), 'utf8');
  expect(saved).toMatch(/^Verified: saved 11 steps .*\n.*set FLOW_PASSWORD/);
  expect(saved + flow).not.toContain('horse');
  expect(flow.match(/offset/g)).toHaveLength(1);

  const other = await second;
  try {
    await using replayer = await McpClient.start(other.config, { FLOW_PASSWORD: PASSWORD });
    await using moved = await ClassicApp.start(other, { title: 'Sign-up', x: 500, y: 330 });
    await replayer.ok('App', { mode: 'resize', name: 'Sign-up', window_size: [800, 520] });
    keep(replayer, 'sign-up', flow);
    const reply = await replayer.ok('Flow', { mode: 'run', name: 'sign-up' });
    expect(reply).toMatch(/^Result: flow "sign-up" passed, in 11 steps/);
    expect(await moved.tell('state')).toMatchObject({
      name: '007',
      password: PASSWORD,
      notes: 'on\r\n${name} costs $5 #1',
      agree: true,
      colour: 'Blue',
    });
    const { left, top } = await moved.tell('rect', 'canvas');
    expect(moved.buttons()).toContain(`left down ${left + 30},${top + 40} on canvas`);
    expect(moved.events({ type: 'answer' })).toMatchObject([{ yes: true }]);
    expect(clicksOn(moved, 'submit')).toBe(1);

    await moved.tell('setText', ['submit', 'Submit now']);
    keep(replayer, 'sign-up', `${flow}timeout: 1\n`);
    const line = flow.split('\n').findLastIndex((text) => text.includes('- Act')) + 1;
    const failure = await replayer.refused('Flow', { mode: 'run', name: 'sign-up' });
    expect(failure).toMatch(
      new RegExp(`^ElementNotFound: flow "sign-up" failed in step 11 \\(Act "Submit"\\) at .*sign-up.yaml:${line}\\.`),
    );
    expect(failure).toContain('Nearest: Button "Submit now"');
    expect(clicksOn(moved, 'submit')).toBe(1);
  } finally {
    await other.close();
  }
});

test('text that runs on through Tab into a password field is not saved', async ({ client, app }) => {
  await client.ok('Type', { text: 'ada\thunter22' });
  expect(await app.tell('state')).toMatchObject({ name: 'ada', password: 'hunter22' });
  const saved = await client.ok('Flow', { mode: 'save', name: 'login' });
  expect(saved).toContain('text: ${login_keys}');
  expect(saved).not.toContain('hunter');
});

test('what a field has made of a secret is hidden, and so is a screen that shows one far down in a text', async ({
  client,
  app,
}) => {
  const run = (steps: string) => {
    keep(client, 'pin', `version: 1\nwindow: ${app.title}\nparams: { pin: { secret: true } }\n${steps}`);
    return client.call('Flow', { mode: 'run', name: 'pin', params: { pin: 'Password123!' } });
  };
  const signIn = await run("steps: [Act: { target: Password, action: set_value, value: '${pin}' }, Screenshot]");
  expect([signIn.text, signIn.image !== undefined]).toEqual([
    expect.stringContaining('password Edit "Password:"'),
    true,
  ]);

  await app.tell('setText', ['notes', `${'A long first line. '.repeat(20)}Password123!`]);
  const shown = await run('steps: [Screenshot]');
  expect([shown.text, shown.image]).toEqual([expect.stringContaining('a program has shown a secret'), undefined]);

  await app.tell('limitLength', 11);
  const cut = await run(
    "steps: [Act: { target: Name, action: set_value, value: '${pin}' }]\nteardown: [Read: { target: Name }]",
  );
  expect(await app.tell('state')).toMatchObject({ name: 'Password123', password: 'Password123!' });
  expect(cut.text).toMatch(/NOT verified: .*found "•••".*1\| •••/s);
  expect(cut.text).not.toContain('word1');
});

test('a flow waits for its targets, checks controls, skips what is optional and always tears down', async ({
  client,
  app,
}) => {
  await app.tell('delayDialog', 1500);
  keep(
    client,
    'waits',
    `version: 1
window: ${app.title}
setup:
  - Act: { target: Accept cookies }
    optional: true
    timeout: 0.2
steps:
  - check: { target: Apply, enabled: no }
  - check: { target: Serial, matches: '^A-\\d$' }
    save: serial
  - Act: { target: Name, action: set_value, value: 'for \${serial}' }
  - Act: { target: Ask }
  - check: { target: { name: 'No', type: Button } }
  - Shortcut: { shortcut: alt+n }
  - check: { target: 'No', exists: false }
  - check: { target: { type: Edit, nth: 1 }, equals: for A-1 }
  - check: { target: Colour, equals: Red }
  - Act: { target: Apply }
    expect: { error: NotEnabledError }
  - check: { target: I agree, checked: on }
    timeout: 0.2
  - Act: { target: Submit }
teardown:
  - Act: { target: Gone }
    timeout: 0
  - Act: { target: Notes, action: set_value, value: tidied }
`,
  );
  const reply = await client.refused('Flow', { mode: 'run', name: 'waits' });
  expect(reply).toMatch(
    /^CheckFailed: flow "waits" failed in step 11 \(check "I agree"\) at .*waits.yaml:20\. 1 later step did not run\./,
  );
  expect(reply).toContain('expected CheckBox "I agree" to be checked, but it is not');
  expect(reply).toContain('setup 1. Skipped, being optional: ElementNotFound');
  expect(await app.tell('state')).toMatchObject({ name: 'for A-1', notes: 'tidied' });
  expect(app.events({ type: 'answer' })).toMatchObject([{ yes: false }]);
  expect([clicksOn(app, 'ask'), clicksOn(app, 'apply'), clicksOn(app, 'submit')]).toEqual([1, 0, 0]);
});

test('a parameter stays text in every kind of step', async ({ testbed, client, app, folder }) => {
  const text = `${HOSTILE} {a: [1]} \${other} #7 %TEMP% ‘x’`;
  const name = "a'b $(c) {d} ${other};.txt";
  await app.tell('setText', ['ask', '#7 $(x) {y}']);
  keep(
    client,
    'texts',
    `version: 1
window: ${app.title}
params: { text: , name: , button: , folder: , node: , other: not this }
steps:
  - Act: { target: Name, action: set_value, value: '\${text}' }
  - check: { target: Name, equals: '\${text}', matches: '^\${text}$' }
  - Type: { label: Notes, text: '\${text}' }
  - Act: { target: '\${button}' }
  - Act: { target: 'Yes' }
  - FileSystem: { mode: write, path: '\${folder}\\\${name}', content: '\${text}' }
  - Clipboard: { mode: set, text: '\${text}' }
  - Clipboard: { mode: get }
    expect: { equals: '\${text}' }
  - Registry: { mode: set, path: HKCU\\Software\\Deskwire, name: '\${name}', value: '\${text}' }
  - Registry: { mode: get, path: HKCU\\Software\\Deskwire, name: '\${name}' }
    save: stored
  - PowerShell:
      command: |
        [IO.File]::WriteAllText("$folder\\script.txt", "$Text|\${stored}|" + '\${text}')
        $name
        exit 3
      timeout: 100
    expect: { status: 3, equals: '\${name}' }
  - App:
      mode: launch_executable
      executable: \${node}
      args: [-e, 'fs.writeFileSync(process.argv[1], process.argv[2])', '\${folder}\\argument.txt', '\${text}']
  - FileSystem: { mode: read, path: '\${folder}\\argument.txt' }
    timeout: 60
    expect: { equals: '\${text}' }
`,
  );
  const params = {
    text,
    name,
    button: '#7 $(x) {y}',
    folder: folder.win(),
    node: testbed.machine.node,
  };
  await client.ok('Flow', { mode: 'run', name: 'texts', params });
  expect(await app.tell('state')).toMatchObject({ name: text, notes: text });
  expect(clicksOn(app, 'ask')).toBe(1);
  expect(folder.tree()).toEqual({ [name]: text, 'script.txt': `${text}|${text}|\${text}`, 'argument.txt': text });
});

test('a step does not call a text absent from an output that it has only seen a part of', async ({
  client,
  app,
  folder,
}) => {
  const run = async (step: string) => {
    keep(client, 'long', `version: 1\nwindow: ${app.title}\ntimeout: 0\nsteps:\n- { ${step} }\n`);
    return (await client.call('Flow', { mode: 'run', name: 'long' })).text;
  };
  await app.tell('addGallery', 10_000);
  const cut = /^CheckFailed.*too long to be read whole/s;
  const passed = /^(Verified|Result)/;
  expect(await run('Read: { target: Orders }, expect: { lacks: Order 9999 }')).toMatch(cut);
  expect(await run('Read: { target: Orders }, save: all')).toMatch(/^CheckFailed.*cut short, so it is not saved/s);
  expect(await run('Read: { target: Orders, offset: 9500 }, expect: Order 9999')).toMatch(passed);
  expect(await run('Read: { target: Orders, limit: 3 }, expect: { lacks: Order 9 }')).toMatch(passed);
  expect(await run('Read: { target: Orders, offset: 9900 }, expect: { lacks: Overdue }')).toMatch(passed);

  const noise = 'all is well\n'.repeat(5000);
  writeFileSync(folder.at('app.log'), `${noise}ERROR\n${noise}`);
  const path = `'${folder.win('app.log')}'`;
  expect(await run(`FileSystem: { mode: read, path: ${path} }, expect: { lacks: ERROR }`)).toMatch(cut);
  expect(await run(`FileSystem: { mode: read, path: ${path}, limit: 9 }, expect: { lacks: ERROR }`)).toMatch(passed);
  const script = `PowerShell: { command: ${JSON.stringify(`Get-Content ${path}`)} }`;
  expect(await run(`${script}, expect: { lacks: ERROR }`)).toMatch(cut);
});

test('text is not quoted when the field shows none of it, as at a password prompt', async ({ testbed, client }) => {
  await using form = await startDotNetApp(testbed, 'pushback', { title: 'Prompt' });
  await switchTo(client, form);
  await client.ok('Act', { target: 'Pin', action: 'focus' });
  const { text } = await client.call('Type', { text: 'swordfish' });
  expect(await form.tell('state')).toMatchObject({ pin: '' });
  expect(text).toMatch(/^NOT verified: typed 9 characters .* shows none of them/m);
  expect(text).not.toContain('sword');
});
